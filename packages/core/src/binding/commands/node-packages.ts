// npm and its relatives.

import { programName } from '../../lookup/executables.ts';
import { NPM_OPTIONS } from '../../lookup/option-tables.ts';
import {
  INSTALL_SCRIPTS,
  INSTALL_VERBS,
  isPinned,
  LOCAL_SPEC,
  manifestOf,
  offers,
  PATH_SPEC,
  programsOf,
  RUN_VERBS,
  scriptOfVerb,
  scriptsFor,
  scriptsLike,
  withoutVersion,
} from '../../lookup/package-runners.ts';
import { ownTree } from '../../lookup/project.ts';
import { workspacePackages } from '../../lookup/workspaces.ts';
import { Node } from '../../model/tree.ts';
import { type Ecosystem } from '../../packages/names.ts';
import { Parsed, parseOptions } from '../../syntax/options.ts';
import { parse } from '../../syntax/parse.ts';
import { INSTALLED, type Site } from '../site/site.ts';
import { GAP, isComputed, USERS } from '../site/words.ts';
import { type Call, directoriesWith, type Forms, readWithout } from './call.ts';
import { bindInLocalPrograms, bindRunnerSettings } from './runner-settings.ts';

/** A package from a registry is a stranger's program. One from a path is the folder's code. */
export function usePackage(site: Site, spec: string, ecosystem: Ecosystem | undefined): void {
  const { names, notCovered } = site.binding;
  const local =
    LOCAL_SPEC.exec(spec)?.[1] ?? /^(?:file:)?((?:\.{1,2}(?=$|[\\/[])|\/|[A-Za-z]:[\\/])[^[]*)/.exec(spec)?.[1];
  names.add(spec.replace(/\/\/[^/]*@|\?.*/, ''));
  notCovered.add(isPinned(spec, ecosystem) ? "a package's dependencies" : 'an unpinned package');
  if (isComputed(spec) && spec !== USERS && spec.startsWith('\0')) site.follow('widely', GAP);
  if (!local || site.bind(site.path(local))) return;
  site.bind(site.path(`${local}/package.json`));
  // A Python package holds no project of another language, unless its build script names one.
  const reach = ecosystem === 'pypi' ? { isGuess: true, manifests: ['pyproject.toml', 'setup.py'] } : {};
  site.follow('widely', `${site.path(local)}/${GAP}`, reach);
}

/** Gives the places where the command runs, and binds the runner's settings there. */
function placesFor({ site: outer, name: runner }: Call, parsed: Parsed<string>): Site[] {
  for (const { name, value } of parsed.options)
    if (/^--(node-options|script-shell)$/.test(name))
      outer.follow('variable', `npm_config_${name.slice(2).replace('-', '_')}`, value);
  const sites = directoriesWith(outer.at(parsed.last('--prefix', '-C', '--dir', '--cwd')), 'package.json');
  const named = parsed.all('--userconfig', '--globalconfig');
  for (const site of outer.binding.bindsNamedOnly ? [] : sites) bindRunnerSettings(site, runner, named);
  return sites.map((site) => site.with({ hasLocalPrograms: true }));
}

/** The workspace packages that the options pick, or else the place itself. */
function membersAt(top: Site, parsed: Parsed<string>): Site[] {
  const { folder } = top;
  const workspaces = parsed.all('-w', '--workspace', '--filter', '-F');
  const members = workspaces.flatMap((wanted) => {
    const member = workspacePackages(folder, top.place.cwd).find((manifest) => manifest.get('name').text === wanted);
    return member?.source.path ?? top.ownPath(`${wanted}/package.json`) ?? [];
  });
  if (parsed.has('-r', '--recursive', '--workspaces', '--ws', '--filter-prod') || members.length < workspaces.length)
    top.follow('widely', GAP, { manifests: ['package.json'] });
  return members.length > 0 ? members.map((file) => top.at(folder.paths.dirname(file))) : [top];
}

/** Nothing says what a manifest that does not parse would run, as in the middle of a merge. */
function manifestAt(site: Site): Node | undefined {
  const { folder, place, binding } = site;
  const manifest = manifestOf(folder, place.cwd, binding.bindsNamedOnly);
  const isBroken = manifest && parse(manifest.source, 'json').problems.some(({ cause }) => cause === 'syntax');
  if (isBroken && site.bind(manifest.source.path)) site.follow('widely', GAP, { manifests: ['package.json'] });
  return manifest;
}

/** False when there is no such script. */
function runScript(site: Site, asked: string, args: readonly string[] = []): boolean {
  // pnpm takes a regular expression between slashes.
  if (isComputed(asked) || /^\/.*\/$/s.test(asked)) site.follow('widely', GAP, { manifests: ['package.json'] });
  const scripts = scriptsFor(manifestAt(site), asked);
  for (const { name, line, node } of scripts) {
    const { source } = node;
    const given = name === asked ? args : [];
    site.bind(source.path, { label: `scripts.${name}`, content: line });
    for (const [key, { text = '' }] of line.includes('npm_package_config_')
      ? (manifestAt(site)?.get('config').entries ?? [])
      : []) {
      site.bind(source.path, { label: `config.${key}`, content: text });
      site.follow('variable', `npm_package_config_${key}`, text);
    }
    site
      .with({ cwd: site.folder.paths.dirname(source.path), loader: source, isGuess: false, config: undefined })
      .with({ isBuildStep: /^(pre|post)?(test|build)\b/.test(name) })
      .follow('code', given.length > 0 ? `${line} "$@"` : line, { language: 'shell', args: ['sh', ...given] });
  }
  return scripts.length > 0;
}

/** npx prefers the project's own program of that name. True if it fetches the package instead. */
function bindSpec(site: Site, spec: string, args: readonly string[], parsed: Parsed<string>): boolean {
  const { folder } = site;
  const own = manifestAt(site);
  const path = PATH_SPEC.test(spec) ? site.path(spec.replace(/^file:/, '')) : undefined;
  const manifests = (path ? [path] : site.above(`node_modules/${withoutVersion(spec)}`))
    .flatMap((place) => (isComputed(place) ? [] : (ownTree(folder, folder.paths.join(place, 'package.json')) ?? [])))
    .concat(own && [spec, withoutVersion(spec)].some((name) => offers(folder, own, name)) ? own : []);
  for (const manifest of manifests) {
    site.bind(manifest.source.path, { label: 'bin', content: manifest.get('bin').toJson() });
    for (const file of programsOf(folder, manifest)) site.follow('script', file, { args: [spec, ...args] });
  }
  if (path && manifests.length === 0) site.follow('script', path);
  // It looks for a program by the whole text, with the version.
  if (!path && spec !== withoutVersion(spec) && !spec.includes('/')) bindInLocalPrograms(site, spec);
  if (spec.includes('@catalog:')) for (const file of site.above('pnpm-workspace.yaml')) site.bind(file);
  if (/^(@[\w.-]+\/)?[\w.-]+$/.test(spec) && !offers(folder, own, spec)) {
    // Unless it is told to fetch, npx takes the name for the program of any installed package.
    const isPackage = parsed.has('-y', '--yes', '-p', '--package') || spec.startsWith('@');
    site.follow('dependency', 'npm', isPackage ? 'package' : 'command', spec);
  }
  const isDeclared = ['dependencies', 'devDependencies'].some((group) => own?.get(group, spec).exists);
  const isThere = path !== undefined || isDeclared || (manifests.length > 0 && withoutVersion(spec) === spec);
  const isFetched = !isThere && !parsed.has('--no-install', '--no');
  if (isFetched) usePackage(site, spec, 'npm');
  else if (!path && !offers(folder, own, spec)) site.binding.notCovered.add(INSTALLED);
  return isFetched;
}

function npx(call: Call): void {
  const { args, stdin } = call;
  const parsed = parseOptions(args, NPM_OPTIONS);
  const named = parsed.all('-p', '--package');
  const [first, ...rest] = parsed.operands;
  const line = parsed.last('-c', '--call');
  const specs = named.length > 0 || line || !first ? named : [first];
  if (/^bunx?$/.test(call.name) && parsed.has('--bun'))
    for (const file of call.site.above('bunfig.toml')) call.site.with({ config: 'loads' }).follow('config', file);
  const isNamed = first !== undefined && !PATH_SPEC.test(first) && !first.includes('://');
  const program = isNamed ? withoutVersion(first).replace(/^.*\//s, '') : 'a package';
  for (const site of placesFor(call, parsed).flatMap((top) => membersAt(top, parsed))) {
    const fetched = specs.map((spec) => bindSpec(site, spec, rest, parsed)).at(-1) ? programName(program) : undefined;
    if (line) site.follow('code', [line, ...parsed.operands].join(' '), { language: 'shell', stdin });
    else site.with({ fetched, supplied: program }).follow('command', [program, ...rest], stdin);
  }
}

function install(site: Site, specs: readonly string[]): void {
  const members = workspacePackages(site.folder, site.place.cwd).map(({ source }) =>
    site.at(site.folder.paths.dirname(source.path)),
  );
  for (const spec of specs) usePackage(site, spec, 'npm');
  for (const here of [site, ...members]) for (const script of INSTALL_SCRIPTS) runScript(here, script);
  site.follow('dependency', 'npm', 'everything', '');
  site.binding.notCovered.add(INSTALLED);
}

const REINSTALLS = /^(up|rebuild|rb|remove|rm|dedupe|link|prune)$/;
/** Any other command of npm's may run the project's lifecycle scripts. */
const QUIET = /^(test|stop|restart|view|info|ls|list|outdated|audit|root|prefix|config|whoami)$/;

export function packageManager(call: Call): void {
  const { name, stdin } = call;
  // In pnpm these pick the workspace's root, and take no value.
  if (name === 'pnpm' && /^(-w|--workspace-root)$/.test(call.args[0] ?? '')) {
    const workspace = call.site.above('pnpm-workspace.yaml').find((file) => call.site.folder.isFile(file));
    return call.site.at(workspace && `${workspace}/..`).follow('command', [name, ...call.args.slice(1)], stdin);
  }
  // Before a verb, the user's own variable holds options.
  if (call.args[0] === USERS && call.args[1] === 'run') return packageManager({ ...call, args: call.args.slice(1) });
  const outer = parseOptions(call.args, NPM_OPTIONS);
  const [verb = 'install', ...rest] = outer.operands;
  const inner = parseOptions(rest, { ...NPM_OPTIONS, mixed: name === 'npm' || INSTALL_VERBS.has(verb) });
  const before = call.args.slice(0, call.args.length - outer.operands.length);
  if (/^(dlx|x)$/.test(verb) || (verb === 'exec' && name === 'npm'))
    return npx({ ...call, args: [...before, ...rest] });
  if (verb === 'workspace') return packageManager({ ...call, args: ['-w', ...rest] });
  if (name === 'pnpm' && /^(recursive|multi)$/.test(verb))
    return call.site.follow('command', [name, '-r', ...before, ...rest], stdin);
  if (outer.has('-v', '--version') && outer.operands.length === 0) return;
  outer.options.push(...inner.options);
  const isRun = RUN_VERBS.has(verb);
  const [script = '', ...args] = isRun
    ? inner.operands
    : [scriptOfVerb(verb), ...(name === 'npm' ? inner.operands : rest)];
  for (const top of placesFor(call, outer)) {
    if (verb === 'workspaces') top.follow('widely', GAP, { manifests: ['package.json'] });
    for (const site of membersAt(top, outer)) {
      for (const line of [...outer.all('-c'), script].filter((word) => /\s/.test(word)))
        site.follow('code', line, { language: 'shell', stdin });
      if (!INSTALL_VERBS.has(verb) && !manifestAt(site)?.get('scripts', script).exists) readWithout(call, script);
      if (script === 'restart') for (const each of ['stop', 'start']) runScript(site, each);
      if (name === 'yarn' && script === 'constraints') site.follow('script', 'yarn.config.cjs');
      if (script === 'start') for (const each of ['prestart', 'poststart']) runScript(site, each);
      if (REINSTALLS.test(verb) || (script === 'audit' && args.includes('fix'))) install(site, []);
      if (INSTALL_VERBS.has(verb)) install(site, inner.operands);
      else if (script === '' || (verb !== 'exec' && runScript(site, script, args))) continue;
      // Without a script of that name, `npm start` runs this file.
      else if (script === 'start') site.follow('command', ['node', 'server.js']);
      else if (name !== 'npm') site.follow('command', [script, ...args], stdin);
      else if (!isRun && !QUIET.test(script)) site.follow('widely', GAP);
    }
  }
}

export const nodePackages: Forms = {
  'npx bunx pnpx pnx': npx,
  'npm pnpm yarn': packageManager,
  'run-s run-p npm-run-all': ({ site, args }) => {
    const patterns = args.map((word) => word.replace(/\0.*| .*/s, '*'));
    for (const here of directoriesWith(site, 'package.json'))
      for (const name of scriptsLike(manifestAt(here), patterns))
        runScript(here.with({ hasLocalPrograms: true }), name);
  },
};
