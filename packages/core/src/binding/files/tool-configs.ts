// A tool's configs, found by the usual naming conventions.

import { provenanceOf } from '../../git/provenance.ts';
import { isState, languageOfName, mayBeCode } from '../../lookup/file-kinds.ts';
import { lefthookConfigs } from '../../lookup/lefthook.ts';
import { dependenciesAbove } from '../../lookup/package-runners.ts';
import { ownSource, ownTree } from '../../lookup/project.ts';
import { unique } from '../../model/collections.ts';
import type { Folder } from '../../model/folder.ts';
import { memoizeFor, memoizeWeakly } from '../../model/memoize.ts';
import type { Source } from '../../model/source.ts';
import { type Json } from '../../model/tree.ts';
import { isEnvFile } from '../commands/environment.ts';
import { isFormatter } from '../site/closed-lists.ts';
import { filesOfFolder, isCache, isManifest, pathsIn } from '../site/project-files.ts';
import type { Site } from '../site/site.ts';
import { GAP, isComputed } from '../site/words.ts';

import { localPackages } from './mentions.ts';
import { SYNTAXES, stringsOf } from './settings.ts';

const SHARED_MANIFEST = /^(package\.(json|yaml)|pyproject\.toml|setup\.cfg|tox\.ini)$/;

const squeezed = (name: string): string => name.toLowerCase().replace(/[-_]/g, '');

const squeezedText = memoizeWeakly(({ text }: Source) => squeezed(text));

/** As in `eslint.config.js`, `.lintstagedrc`, `ruff.toml`, `Taskfile.yml` and `flake.nix`. `direnv` reads `.envrc`. */
function isConfigOf(tool: string, fileName: string, lastPart: string | undefined): boolean {
  const name = squeezed(fileName);
  const [stem = '', ...rest] = name.replace(/^\./, '').split('.');
  const isPlain = stem === `${tool}file` || (!isState(fileName) && !name.endsWith('.lock'));
  const ending = stem.startsWith(tool) ? stem.slice(tool.length) : undefined;
  if (
    /^(rc|file|config|local(rules)?|tasks|cli\d?)$/.test(ending ?? '') ||
    (ending === '' && (name.startsWith('.') || rest[0] === 'config'))
  )
    return isPlain;
  if (ending === '') return isPlain && rest.length > 0 && !languageOfName(name);
  // As in `.releaserc` for semantic-release, `.golangci.yml`, `tailwind.config.js` and `Snakefile`.
  const short = /^\.(\w{4,}?)(?:rc$|(?:rc)?\.\w+$)|^(\w{4,})(?:\.config\.|file$)/.exec(name)?.slice(1).join('');
  if (lastPart && short && (tool.startsWith(short) || short === lastPart)) return isPlain;
  return (
    (/^\w+envx?$/.test(tool) && name === '.envrc') ||
    (tool.includes('env') && /^\.env\.[cm]?js(on)?$/.test(name)) ||
    (tool === 'graphqlcodegen' && stem === 'codegen' && isPlain) ||
    (tool === 'nps' && stem === 'packagescripts' && isPlain) ||
    (tool === 'pipenv' && name === 'pipfile') ||
    (/^(asdf|mise)$/.test(tool) && name === '.toolversions') ||
    (rest.at(-1) === tool.replace(/shell$|build$/, '') && mayBeCode(name) && !languageOfName(name))
  );
}

/** As the directory `prisma` and the file `jbang-catalog.json` are. A report of the tool's is not tracked. */
function isNamedAfter(folder: Folder, program: string, path: string): boolean {
  const name = folder.paths.basename(path);
  if (name === program) return folder.isDirectory(path);
  const isSettings = name.startsWith(program) && /^[-_][a-z]+\.(json|ya?ml|toml)$/.test(name.slice(program.length));
  return isSettings && !isManifest(name) && provenanceOf(folder).isTracked(path) !== false;
}

/** The table for a tool in the manifests that tools share. */
function sectionsOf(folder: Folder, tool: string, { path, text }: Source): [string, Json][] {
  const syntax = SYNTAXES[folder.paths.extname(path)];
  const root = syntax && ownTree(folder, path, syntax);
  const isOwn = (section: string): boolean => squeezed(/^\[(?:tool:)?([\w-]+)/.exec(section)?.[1] ?? '') === tool;
  if (!root) return text.split(/^(?=\[)/m).flatMap((section) => (isOwn(section) ? [[tool, section]] : []));
  return (syntax === 'toml' ? root.get('tool') : root).entries
    .filter(
      ([key, node]) => squeezed(key).replace(/(?<=.)config$/, '') === tool && /^[.@]|config/.test(node.string ?? '.'),
    )
    .map(([key, node]) => [key, node.toJson()]);
}

function bindSections(site: Site, tool: string, file: string): void {
  const { folder } = site;
  const loader = SHARED_MANIFEST.test(folder.paths.basename(file)) ? ownSource(folder, file) : undefined;
  for (const [key, content] of loader && squeezedText(loader).includes(tool) ? sectionsOf(folder, tool, loader) : []) {
    site.bind(file, { label: `config ${key}`, content, isCode: true });
    site.with({ loader }).follow('mentions', unique(stringsOf(content)), folder.paths.dirname(file));
  }
}

const named = (folder: Folder, files: readonly string[]) =>
  files.map((file) => ({ file, name: squeezed(folder.paths.basename(file)) }));
const namesIn = memoizeFor((folder: Folder, directory) => named(folder, pathsIn(folder, directory)));
const everyNameIn = memoizeWeakly((folder: Folder) => named(folder, filesOfFolder(folder)));

/** Keeps the few files that could hold a tool's settings. A script has hundreds of words that may be tools. */
function mayConfigure(tool: string, entries: readonly { file: string; name: string }[]): string[] {
  const [start, end] = [tool.replace(/shell$|build$/, '').slice(0, 4), tool.slice(-4)];
  const isShared = (name: string): boolean =>
    /env|^\.toolversions$|^pipfile$|^packagescripts/.test(name) || SHARED_MANIFEST.test(name);
  return entries
    .filter(({ name }) => name.includes(start) || name.includes(end) || isShared(name))
    .map(({ file }) => file);
}
const candidatesFor = memoizeFor((folder: Folder, tool) => mayConfigure(tool, everyNameIn(folder)));

export function bindTool(site: Site, name: string): void {
  const { folder, binding, place } = site;
  const { paths } = folder;
  const tool = squeezed(name.replace(/^.*\/|-cli\d?$/g, '').replace(/^prek$/, 'pre-commit'));
  // `@babel/register` reads Babel's configs, and `eslint-plugin-prettier` reads Prettier's.
  for (const [, scope, served] of name.matchAll(/^@(?!github|vscode)([\w-]+)\/|plugin-([\w-]{1,50}?)(?:css)?$/g))
    site.follow('tool', scope ?? served ?? '');
  if (name === 'task') site.follow('tool', 'taskipy');
  // These words are in the names of files that are no tool's own.
  if (!/^\w{2,}$/.test(tool) || /^(mcp|git|env|package|config|scripts|dependencies)$/.test(tool)) return;
  for (const ending of ['_CONFIG', '_CONFIG_FILE', '_CONFIG_PATH', 'RC'])
    binding.variables.each(name.toUpperCase().replaceAll('-', '_') + ending, (value) => {
      const path = site.ownPath(value);
      if (path && folder.isFile(path)) site.follow('operand', path);
    });
  // A formatter looks for its configs beside each file that it is given.
  const looksEverywhere =
    !binding.bindsNamedOnly && (isComputed(place.cwd) || isFormatter(name) || tool.includes('lint'));
  const above = isComputed(place.cwd) ? [] : site.above('.').filter((each) => !folder.holdsHome(each));
  const near = above
    .flatMap((each) => [each, paths.join(each, '.config')])
    .flatMap((each) => mayConfigure(tool, namesIn(folder, each)));
  const files = unique([...near, ...(looksEverywhere ? candidatesFor(folder, tool) : [])]);
  // Neither a stranger's `next-devtools` nor the library `next-auth` has a use for the config of `next`.
  const isProgram = place.config === 'runs' || isFormatter(name);
  const mayShorten = isProgram && !place.fetched && !place.isGuess && !tool.includes('mcp');
  const lastPart = mayShorten ? name.split('-').at(-1) : undefined;
  const isCertain = mayShorten && place.config === 'runs' && !place.runsNoTask && !isFormatter(name);
  binding.budget.spend(files.length, 'tokens');
  // It alone extends files by a wildcard.
  for (const { source } of tool === 'lefthook' ? above.flatMap((each) => lefthookConfigs(folder, each)) : [])
    if (source.path !== binding.launch.file) site.follow('config', source.path);
  for (const file of files) {
    const fileName = paths.basename(file);
    bindSections(site, tool, file);
    if (tool.includes('env') && isEnvFile(fileName) && paths.dirname(file) === place.cwd) site.follow('envFile', file);
    const hidden = paths.dirname(file).endsWith('.config') && !fileName.includes('.') ? `.${fileName}` : fileName;
    // A listed hook can start a task that its own file declares.
    if (file === binding.launch.file && !binding.bindsNamedOnly) continue;
    if (!isConfigOf(tool, hidden, lastPart) && !(isCertain && isNamedAfter(folder, name, file))) continue;
    const here = site.at(isComputed(place.cwd) ? paths.dirname(file) : undefined);
    if (!folder.isDirectory(file)) here.follow('config', file);
    else if (!isCache(fileName)) {
      const isOwn = (each: string): boolean => each.startsWith('config.') || isConfigOf(tool, each, lastPart);
      const own = pathsIn(folder, file).filter((each) => isOwn(paths.basename(each)));
      for (const each of [
        ...own,
        ...pathsIn(folder, paths.join(file, 'conf.d')),
        paths.join(file, 'env/manifest.toml'),
      ])
        here.follow('config', each);
      here.follow('widely', `${file}/${GAP}`, { isGuess: true });
    }
    // A config names a plugin by a short form of its package's name.
    const cwd = paths.dirname(file);
    for (const dependency of [...dependenciesAbove(folder, cwd).map(([each]) => each), ...localPackages(folder, cwd)])
      if (dependency && squeezed(dependency).includes(tool))
        site.with({ cwd, isSupposed: true }).follow('dependency', 'npm', 'package', dependency);
  }
}
