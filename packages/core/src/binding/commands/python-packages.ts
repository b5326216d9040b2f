// uv, pipx and their relatives.

import { programName } from '../../lookup/executables.ts';
import { UV_OPTIONS } from '../../lookup/option-tables.ts';
import { ownSource, treesAbove } from '../../lookup/project.ts';
import { uvWorkspaceAround } from '../../lookup/workspaces.ts';
import { type Node, textsBelow } from '../../model/tree.ts';
import { Parsed, parseOptions } from '../../syntax/options.ts';
import { pathsIn } from '../site/project-files.ts';
import { INSTALLED, type Site } from '../site/site.ts';
import { GAP, USERS } from '../site/words.ts';
import { type Call, directoriesWith, type Forms } from './call.ts';
import { usePackage } from './node-packages.ts';

function bindUvSettings(site: Site, settings: Node): void {
  const { folder } = site;
  site.bind(settings.source.path, { label: 'uv', content: settings.toJson() });
  for (const { string = '' } of settings.get('find-links').items) {
    const directory = site.at(folder.paths.dirname(settings.source.path)).ownPath(string);
    for (const file of directory && folder.isDirectory(directory) ? pathsIn(folder, directory) : [])
      if (/\.(whl|tar\.gz|zip)$/.test(file)) site.bind(file);
  }
}

/** Where only a path or an address can stand, a bare name is a directory. */
const asPath = (spec: string): string => spec.replace(/^\w[^:]*$/, './$&');

function optionsOf({ site: outer, name, args }: Call, mixed = false): { site: Site; parsed: Parsed<string> } {
  const parsed = parseOptions(args, { ...UV_OPTIONS, mixed });
  const site = outer.at(parsed.last('--directory', ...(name === 'poetry' ? ['-C'] : [])));
  const { folder } = site;
  for (const spec of parsed.all('--with', '-w').flatMap((list) => list.split(','))) usePackage(site, spec, 'pypi');
  for (const spec of parsed.all('--with-editable', '-e').flatMap((list) => list.split(',')))
    usePackage(site, asPath(spec), 'pypi');
  const files = new Set(
    parsed.all('--with-requirements', '--config-file', '-r', '--requirement').map((file) => site.path(file)),
  );
  for (const file of files) {
    const text = (site.bind(file) && ownSource(folder, file)?.text) || '';
    for (const [, local = ''] of text.matchAll(/^(?:(?:-e|--editable)[ =]+|(?=\.|[\w-]+\/))(\S+)/gm))
      usePackage(site, asPath(local), 'pypi');
    for (const [, nested = ''] of text.matchAll(/^(?:-[rc]|--requirement|--constraint)[ =]*(\S+)/gm))
      files.add(folder.paths.resolve(file, '..', nested));
  }
  if (parsed.has('--package', '--all-packages')) {
    const top = uvWorkspaceAround(folder, site.directory)?.source.path;
    site.at(top && folder.paths.dirname(top)).follow('widely', GAP, { manifests: ['pyproject.toml'] });
  }
  for (const file of parsed.all('--env-file')) site.follow('envFile', site.path(file));
  const readsSettings = /^(uvx?|pipx)$/.test(name) && !site.binding.bindsNamedOnly;
  for (const { directory } of readsSettings ? directoriesWith(site, 'pyproject.toml') : []) {
    const own = treesAbove(folder, 'pyproject.toml', directory, 'toml').map((root) => root.get('tool', 'uv'));
    for (const settings of [...treesAbove(folder, 'uv.toml', directory, 'toml'), ...own])
      if (settings.exists) bindUvSettings(site, settings);
  }
  return { site, parsed };
}

const DECISIVE = [
  'build-system',
  'dependency-groups',
  'project.dependencies',
  'project.scripts',
  'tool.poetry.scripts',
];

/** A script can list its own dependencies in a comment, and take one from a path. */
const LOCAL_SOURCE = /^# [\w.-]{1,99} ?= ?\{[^\n]{0,99}?\bpath ?= ?["']([^"'\n]+)/gm;

const BACKENDS = ['hatch', 'setuptools', 'poetry.packages', 'pdm.build', 'uv.build-backend', 'maturin'];
const SOURCE_ROOT = /\.(where|from|package-dir|sources|dev-mode-dirs|module-root|python-source)(\.|$)/;

/** A build backend can be told where the packages lie, and which script to run. */
function bindBackendSettings(project: Site, manifest: Node): void {
  for (const [keys, text] of BACKENDS.flatMap((name) => textsBelow(manifest.get('tool', ...name.split('.')))))
    if (keys.endsWith('.custom.path')) project.follow('script', text);
    else if (SOURCE_ROOT.test(keys) && !/^(\.|src)\/?$/.test(text)) project.follow('variable', 'PYTHONPATH', text);
    else if (/\.packages\.\d+$/.test(keys) && /^(?!src\/[^/]+$).*\/./.test(text))
      project.follow('variable', 'PYTHONPATH', project.folder.paths.dirname(text));
}

/** uv takes its interpreter from a path in this file, or from an environment that came with the folder. */
function bindInterpreter(site: Site): void {
  const { folder } = site;
  for (const file of site.above('.python-version'))
    for (const path of ownSource(folder, file)?.text.match(/^[^#\s]*[\\/].*/gm) ?? [])
      if (site.bind(file)) site.follow('script', path);
  for (const file of site.above('.venv/bin/python', '.venv/bin/python3'))
    if (folder.isOwnFile(file) && folder.reallyOwns(file)) site.follow('script', file);
}

/** The project is installed first, which runs its build script and puts its modules on the search path. */
function runInProject(site: Site, words: readonly string[], stdin: string | undefined, directory?: string): void {
  const { folder } = site;
  const [first = ''] = words;
  for (const { place } of directoriesWith(site.at(directory), 'pyproject.toml')) {
    const [manifest] = treesAbove(folder, 'pyproject.toml', place.cwd, 'toml');
    if (!manifest) continue;
    const project = site.at(folder.paths.dirname(manifest.source.path));
    for (const label of DECISIVE)
      site.bind(manifest.source.path, { label, content: manifest.get(...label.split('.')).toJson() });
    for (const path of ['.', 'src']) project.follow('variable', 'PYTHONPATH', path);
    bindBackendSettings(project, manifest);
    for (const script of ['setup.py', 'hatch_build.py']) if (project.ownPath(script)) project.follow('script', script);
    for (const { string = '.' } of manifest.get('build-system', 'backend-path').items)
      project.follow('widely', project.path(`${string}/${GAP}`));
    const isOwn =
      manifest.get('project', 'scripts', first).exists || manifest.get('tool', 'poetry', 'scripts', first).exists;
    if (isOwn && project.place.cwd !== site.place.cwd) project.follow('command', [first]);
    const as = isOwn || /^python[\d.]*$|\.py$/.test(first) ? 'usual command' : first ? 'command' : 'everything';
    project.follow('dependency', 'python', as, first);
    site.binding.notCovered.add(INSTALLED);
  }
  site.bind(site.path(`${first}.lock`));
  const script = first.endsWith('.py') ? site.ownPath(first) : undefined;
  for (const [, local = ''] of (script && ownSource(folder, script)?.text.matchAll(LOCAL_SOURCE)) || [])
    usePackage(site, folder.paths.resolve(script ?? '', '..', local), 'pypi');
  const isPackage = site.ownPath(`${first}/__main__.py`) !== undefined;
  if (first && isPackage) site.follow('command', ['python', ...words], stdin);
  if (first) site.follow('command', /\.py$|^https?:\/\//.test(first) ? ['python', ...words] : words, stdin);
}

function runTool(call: Call): void {
  const { site, parsed } = optionsOf(call);
  const [first = '', ...rest] = parsed.operands;
  const spec = parsed.last('--from', '--spec') ?? first;
  const local = call.name === 'pipx' ? site.ownPath('__pypackages__') : undefined;
  if (local) site.follow('widely', `${local}/${GAP}`);
  if (call.name === 'pipx' && site.folder.isFile(site.ownPath(first) ?? site.directory))
    site.follow('command', ['python', ...parsed.operands], call.stdin);
  if (/^(\.|\/|\$|\0)/.test(spec)) return runInProject(site, parsed.operands, call.stdin, spec);
  const program = first.includes('://') ? 'a package' : first.replace(/[@=<>[].*/s, '');
  if (spec && !/^python[\d.@]*$/.test(spec)) usePackage(site, spec, 'pypi');
  site.with({ fetched: programName(program) }).follow('command', [program, ...rest], call.stdin);
}

function install(call: Call): void {
  const { site, parsed } = optionsOf(call, true);
  if (/^(install|wheel|download)$/.test(parsed.operands[0] ?? ''))
    for (const spec of parsed.operands.slice(1)) usePackage(site, spec.replace(/^[\w-]+\/[^:@]*$/, './$&'), 'pypi');
}

function manageProject(call: Call): false | void {
  const outer = optionsOf(call);
  const [verb = '', ...args] = outer.parsed.operands;
  const inner = { ...call, site: outer.site, args };
  if (verb === 'tool' && args[0] === 'run') return runTool({ ...inner, args: args.slice(1) });
  if (verb === 'pip' || verb === 'tool') return install(inner);
  if (!/^(run|sync|install|add|lock)$/.test(verb)) return false;
  const { site, parsed } = optionsOf(inner);
  if (call.name === 'uv' && !site.binding.bindsNamedOnly) bindInterpreter(site);
  // The others have scripts and tasks in settings of their own.
  if (!/^(uv|poetry)$/.test(call.name)) site.with({ config: 'runs' }).follow('tool', call.name);
  const words = [...(parsed.has('-m', '--module') ? ['python', '-m'] : []), ...parsed.operands];
  // Hatch puts the name of an environment before the command.
  if (call.name === 'hatch' && words[0]) words[0] = words[0].replace(/^[\w.-]*:/, '');
  const project = parsed.last('--project', ...(call.name === 'pdm' ? ['-p'] : [])) ?? outer.parsed.last('--project');
  runInProject(site, verb === 'run' ? words : [], call.stdin, project);
}

/** The binder does not know which commands a variable is set for, so uv is bound both with and without this one. */
const inWorkingDirectories =
  (form: Forms[string]): Forms[string] =>
  (call) => {
    for (const directory of call.site.variable('UV_WORKING_DIR').filter((value) => value !== USERS))
      form({ ...call, site: call.site.at(directory) });
    return form(call);
  };

export const pythonPackages: Forms = {
  uvx: inWorkingDirectories(runTool),
  pip: install,
  pipx: (call) => (call.args[0] === 'run' ? runTool({ ...call, args: call.args.slice(1) }) : install(call)),

  uv: inWorkingDirectories(manageProject),
  'poetry pdm pipenv hatch rye pixi': manageProject,

  'fastmcp mcp': ({ site, args }) => {
    const file = args.find((word) => /\.py(:\w+)?$/.test(word));
    return file === undefined ? false : site.follow('command', ['python', file.replace(/:\w+$/, '')]);
  },
};
