// What a text in a config or in a script may name: a file, a directory, a package or a command.

import { provenanceOf } from '../../git/provenance.ts';
import { programName } from '../../lookup/executables.ts';
import { isState } from '../../lookup/file-kinds.ts';
import { javascriptFiles, packageOf } from '../../lookup/javascript-modules.ts';
import { dependenciesAbove, mayBeSupplied } from '../../lookup/package-runners.ts';
import { entriesOf, smallSource } from '../../lookup/project.ts';
import { workspacePackages } from '../../lookup/workspaces.ts';
import { unique } from '../../model/collections.ts';
import type { Folder } from '../../model/folder.ts';
import { memoizeFor } from '../../model/memoize.ts';
import { startsCode } from '../commands/command.ts';
import { isEnvFile } from '../commands/environment.ts';
import { isCodeFile } from '../site/code-files.ts';
import { isCache, isManifest } from '../site/project-files.ts';
import { pythonDirectories, pythonFiles } from '../site/search-paths.ts';
import { bindSettingsIn } from '../site/settings-files.ts';
import type { Site } from '../site/site.ts';
import { GAP, isComputed } from '../site/words.ts';
import { SETTINGS_BYTES, textsIn } from './settings.ts';

/** A line of prose starts with a capital, and a command line has a program that is known, or a script. */
const mayBeCommand = (text: string): boolean => /^\s*[@+-]?([a-z./]|[A-Z_]+=)/.test(text) && text.length < 1000;

/** A Makefile keeps its programs in variables of their own names, as in `$(MAKE)` and `$(NPM)`. */
const asProgram = (reference: string, name: string): string =>
  startsCode(programName(name.toLowerCase())) ? name.toLowerCase() : reference;

const stemsIn = memoizeFor(
  (folder: Folder, directory) => new Set(entriesOf(folder, directory).map(({ name }) => name.split('.')[0])),
);

/** The folder's paths that a word may stand for. Python's names have dots where a path has slashes. */
function pathsFor(site: Site, word: string, starts: readonly string[]): string[] {
  const { folder, place } = site;
  if (word === '' || word.length >= 1024) return [];
  // Nothing is looked up that does not start in a directory's listing.
  const isRooted = /^(\.{0,2}|[A-Za-z]:)([\\/]|$)/.test(word);
  const [stem] = word.split(/[\\/.]/, 1);
  const isListed = (start: string): boolean => isRooted || stemsIn(folder, start).has(stem);
  const isModule = /^\w+(\.\w+)*$/.test(word) && !/\.[cm]?[jt]sx?$/.test(place.loader?.path ?? '');
  const modules = isModule ? pythonDirectories(site).filter(isListed) : [];
  return [
    ...(modules.length > 0 ? pythonFiles(site, word, modules) : []),
    ...starts.filter(isListed).map((start) => site.with({ cwd: start }).path(word)),
    ...modules.map((start) => folder.paths.join(start, ...word.split('.'))),
  ].filter((path) => !isComputed(path) && folder.owns(path));
}

const kindOf = (file: string): string | undefined =>
  /\.(\w+)$/
    .exec(file)?.[1]
    ?.replace(/^yml$/, 'yaml')
    .replace(/^(ini|cfg)$/, 'conf');

/** What a config includes is written in the config's own language. */
const isSameKind = (one: string, other: string): boolean => kindOf(one) === kindOf(other);

/** As in `include conf.d/*.conf`. Any other wildcard of a config's is for the files that it is about. */
function bindIncludedBy(site: Site, text: string, starts: readonly string[]): void {
  const own = site.place.loader?.path ?? '';
  for (const [, directory = '', ending = ''] of text.matchAll(/(?<![^\s="'])([\w./-]+)\/\*[\w*/-]*(\.\w+)?/g))
    for (const cwd of isSameKind(own, ending) && (ending || /^\s*(import|include)\b/i.test(text)) ? starts : [])
      if (site.binding.isNew('included', cwd, directory, ending))
        bindSettingsIn(site, site.with({ cwd }).path(directory), (file) => file.endsWith(ending));
}

/** `isNested` is for a word in the settings that a script reads. True if it names some of the folder's code. */
function bindNamed(site: Site, word: string, path: string, starts: readonly string[], isNested: boolean): boolean {
  const { folder, binding, place } = site;
  const { paths } = folder;
  const own = paths.basename(place.loader?.path ?? '');
  if (folder.isDirectory(path)) {
    if (starts.some((start) => folder.isInside(path, start)) || isCache(paths.basename(path))) return false;
    // A config names the directories that it is about as well as those that it loads from.
    if (place.config && !/^\.{1,2}\/|^\/|\bbin$/.test(word)) return false;
    site.follow('widely', `${path}/${GAP}`, { isGuess: true });
    // A config that takes in a directory reads its own counterpart there.
    if (place.config) site.follow('config', paths.join(path, own.endsWith('.nix') ? 'default.nix' : own));
    return true;
  }
  const [file = path] = word.includes('/')
    ? [...javascriptFiles(folder, path), `${path}.rb`, path + paths.extname(own)].filter((each) => folder.isFile(each))
    : [];
  if (!folder.isOwnFile(file) || file === binding.launch.file || isManifest(paths.basename(file))) return false;
  const isInConfig = place.config !== undefined && !isNested;
  if (isCodeFile(folder, file)) {
    if (isInConfig) site.with({ config: 'loads' }).follow('script', file);
    else site.follow('widely', file);
    return true;
  }
  const isIncluded = place.config === 'runs' && isSameKind(own, file) && provenanceOf(folder).isTracked(file) !== false;
  if (isInConfig && (word.startsWith('.') || isEnvFile(word) || isIncluded) && !isState(paths.basename(file)))
    site.follow('config', file);
  if (place.config || !/\.(json|ya?ml|toml|ini|conf|cfg)$/.test(file)) return false;
  // The settings that a script reads are bound only once they name code.
  const settings = site.with({ config: 'loads', loader: smallSource(folder, file, SETTINGS_BYTES) });
  const naming = textsIn(site, file).filter((text) => bindMention(settings, text, paths.dirname(file), true));
  return naming.length > 0 && site.bind(file);
}

/** The packages whose code lies in the folder. */
export const localPackages = memoizeFor((folder: Folder, directory) => {
  const linked = dependenciesAbove(folder, directory).filter(([, { string = '' }]) =>
    /^(file|link|portal):/.test(string),
  );
  return new Set([
    ...linked.map(([name]) => name),
    ...workspacePackages(folder, directory).map((each) => each.get('name').text),
  ]);
});

/** A config has a word of its own for its directory. */
const OWN_DIRECTORY = /(\{\{[^{}]*\}\}|<rootDir>|%\(here\)s|\{tox_?(inidir|root)\})(?=\/)/g;
/** What stands between pip's option and a list of packages. */
const REQUIREMENTS = /(?<=(?:^|\s)-[rc]) ?(?:\.\/)?(?=\w[\w./-]{0,200}\.txt\b)/g;

const CODE_PATTERN = /^[^*]*\w\/\*[^.]*\.[\w.,{]{0,30}([jt]sx?|py)\b/;

export function bindMentions(site: Site, texts: readonly string[], directory: string): void {
  for (const text of texts) bindMention(site, text, directory);
}

/** True if the text names some of the folder's code. */
function bindMention(site: Site, written: string, directory: string, isNested = false): boolean {
  const { folder, place } = site;
  const text = place.config ? written.replace(OWN_DIRECTORY, '.').replace(REQUIREMENTS, ' ./') : written;
  const isLine = /[\s="']/.test(text.replace(folder.boundary, ''));
  if (isLine && !place.config) return false;
  const words = isLine ? (text.match(/[\w@./-]+(:[\w.]+)?/g) ?? []) : [text];
  const starts = unique([directory, place.cwd]).filter((start) => !isComputed(start));
  const line = text.replace(/^\s*[@+-]|^[A-Z_]+ +[:?]?= */, '').replace(/\$[({]([A-Z\d]+)[)}]/g, asProgram);
  const programs = place.config === 'runs' && mayBeCommand(line) ? line.trim().split(/\s+/).map(programName) : [];
  if (text.startsWith('\t') && programs[0]) site.follow('tool', programs[0]);
  // A tool may run a command beside the config that holds it.
  if (
    programs.some(startsCode) ||
    (programs[0] && !isComputed(directory) && mayBeSupplied(folder, directory, programs[0]))
  )
    for (const cwd of unique([place.cwd, ...starts]).filter((each) => isComputed(each) || folder.isDirectory(each)))
      site.with({ cwd, config: undefined, isGuess: true }).follow('code', line, { language: 'shell' });
  if (place.config && /\bsys\.path\.\w+\(/.test(text))
    site.follow('code', text.replace(/^[\w-]+ ?= ?/, '').replace(/^(["'])(.*)\1$/, '$2'), { language: 'python' });
  for (const plugin of place.config ? words.filter((word) => word.includes('plugin-')) : [])
    site.follow('tool', plugin);
  if (place.config === 'runs') bindIncludedBy(site, text, starts);
  // A library may load what a script's pattern matches.
  for (const cwd of !place.config && CODE_PATTERN.test(text) ? starts : [])
    site.follow('widely', site.with({ cwd }).path(text.replace(/\*.*/s, '*')), { isGuess: true });
  // In a script, only a scoped name is unlikely to be a package's by chance.
  for (const name of (place.config ?? text.startsWith('@')) && !isComputed(directory) ? words.map(packageOf) : [])
    if (localPackages(folder, directory).has(name))
      site.with({ cwd: directory }).follow('dependency', 'npm', 'package', name);
  return words
    .map((whole) => whole.replace(/^(file|ext):\/\/|^["'(]+|["',)]+$|(?<=..):[\w.]+$/g, ''))
    .flatMap((word) => pathsFor(site, word, starts).map((path) => bindNamed(site, word, path, starts, isNested)))
    .includes(true);
}
