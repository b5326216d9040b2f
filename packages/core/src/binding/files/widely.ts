// Binds the code around a target that is not known: that of the smallest directory or project which must hold it.

import { provenanceOf } from '../../git/provenance.ts';
import { isProse, isState, languageOf, languageOfName, mayBeCode } from '../../lookup/file-kinds.ts';
import { javascriptFiles } from '../../lookup/javascript-modules.ts';
import { entriesOf, ownTree, smallSource } from '../../lookup/project.ts';
import { PastLimit } from '../../model/budget.ts';
import { unique } from '../../model/collections.ts';
import { Folder } from '../../model/folder.ts';
import { type Language, wordsOf } from '../../model/launch.ts';
import { LIMITS } from '../../model/limits.ts';
import { memoize, memoizeFor, memoizeWeakly } from '../../model/memoize.ts';
import { Source } from '../../model/source.ts';
import { BUILD_SETTINGS } from '../site/build-tools.ts';
import { isCodeFile } from '../site/code-files.ts';
import { filesUnder, isCache, isManifest, projectOf } from '../site/project-files.ts';
import { type Binding, DATA_FILES, OUTSIDE, type Reach, type Site } from '../site/site.ts';
import { GAP, isComputed, USERS } from '../site/words.ts';

/** Even an empty file takes a step of the launch's budget. */
const LEAST_BYTES = 512;
/** Walking a shell script costs this much more than reading a module. */
const SHELL_WEIGHT = 8;
const SETTINGS = /\.(json|ya?ml|toml)$/;
const TEST = /([._](test|spec)\.\w+|(^|\/)((test_[^/]*|conftest)\.py|(__)?tests?(__)?))(\/|$)/;

/** The words of a text that could be paths. A computed target is often put together from them. */
const WORD = /[\w@./-]{2,300}/g;
const wordsIn = (text: string): string[] => unique(text.match(WORD) ?? []);
const wordsOfFile = memoizeWeakly((source: Source) => wordsIn(source.text));

const stemsIn = memoizeFor(
  (folder: Folder, directory) => new Set(entriesOf(folder, directory).map(({ name }) => stemOf(name))),
);
const stemOf = (name: string): string => name.replace(/(?<=.)\..*/s, '');
/** With any extension, since a runner may add one. */
const isListed = (folder: Folder, path: string): boolean =>
  stemsIn(folder, folder.paths.dirname(path)).has(stemOf(folder.paths.basename(path)));

const pathsOf = (folder: Folder, words: readonly string[], starts: readonly string[]): string[] =>
  unique(words.flatMap((word) => starts.map((start) => folder.paths.resolve(folder.paths.join(start, word)))));

const mentions = memoizeWeakly((_binding: Binding) => new Map<string, string[]>());

/** The paths that the launch's words, the loading file and the settings that it names could lead to. */
function mentionedBy({ folder, binding, place }: Site, starts: readonly string[]): string[] {
  const key = JSON.stringify([place.loader?.path, starts]);
  const known = mentions(binding).get(key);
  if (known) return known;
  const declared = binding.launch.resolutions.flatMap(({ invocation }) => wordsOf(invocation));
  const own = [
    ...wordsIn(declared.map(({ text }) => text.replaceAll(binding.launch.base, '.')).join(' ')),
    ...(place.loader ? wordsOfFile(place.loader) : []),
  ];
  const names = own.filter((word) => SETTINGS.test(word) && !isManifest(word));
  const settings = pathsOf(folder, names, starts).flatMap((file) => smallSource(folder, file, 64 * 1024) ?? []);
  binding.budget.spend(own.length, 'tokens');
  const found = pathsOf(folder, [...own, ...settings.flatMap(wordsOfFile)], starts).filter(
    (path) => folder.owns(path) && isListed(folder, path) && !starts.some((start) => folder.isInside(path, start)),
  );
  mentions(binding).set(key, found);
  return found;
}

/** What a path with gaps tells of its target. It has no `directory` if it may lead anywhere. */
function targetOf(folder: Folder, pattern: string): { directory?: string; ending: string; name: string | undefined } {
  const [start = '', ...rest] = pattern.replaceAll('\\', '/').split('\0');
  const directory = folder.paths.resolve(start.slice(0, start.lastIndexOf('/') + 1));
  const isAnywhere =
    start === '' ||
    rest.some((part) => /(^|\/)\.\.(\/|$)/.test(part)) ||
    (!folder.owns(directory) && folder.isInside(directory, folder.root));
  const ending = rest.at(-1)?.replace(/^.*\/\.\.?(?=\/)/s, '') ?? '';
  const name = /\/[^/]+$/.test(ending) ? ending.replace(/\.[cm]?[jt]sx?$/, '') : undefined;
  return isAnywhere ? { ending, name } : { directory, ending, name };
}

const hasTests = (folder: Folder, project: string): boolean =>
  filesUnder(folder, project, () => true).some((file) => TEST.test(folder.relative(file, project)));

/** It is neither a program's state, nor a file whose parts are bound by themselves. */
function isKept({ folder, binding }: Site, file: string): boolean {
  const name = folder.paths.basename(file);
  return (
    file !== binding.launch.file &&
    !isManifest(name) &&
    !isState(name) &&
    provenanceOf(folder).isTracked(file) !== false
  );
}

export function bindWidely(site: Site, pattern: string, reach: Reach = {}): void {
  const { folder, binding, place } = site;
  const { paths } = folder;
  const { base } = binding.launch;
  if (pattern === USERS) return void binding.notCovered.add('what your own variables name');
  if (binding.bindsNamedOnly) return;
  if (!isComputed(pattern)) return take(site, [pattern], reach);
  const { directory, ending, name } = targetOf(folder, pattern);
  const beside = place.loader && folder.owns(place.loader.path) ? [paths.dirname(place.loader.path)] : [];
  const starts = unique([...beside, site.directory]);
  const tops = directory
    ? [directory]
    : unique(starts.filter(folder.owns).map((each) => projectOf(folder, each, base)));
  const mentioned = name ? [] : mentionedBy(site, directory ? starts : unique([...starts, ...tops]));
  binding.budget.spend(mentioned.length, 'syntax');
  // What is evaluated may come from the settings that the script names.
  for (const file of reach.evaluates ? mentioned : [])
    if (SETTINGS.test(file) && isKept(site, file)) site.with({ isSupposed: true }).bind(file);
  const onTheWay = new Set(mentioned.flatMap((path) => folder.ancestors(path)));

  for (const top of tops) {
    // A config in the home, or a folder that holds it, has no project around it.
    const isHome = folder.holdsHome(folder.boundary) && folder.holdsHome(top);
    if (!folder.owns(top) || isHome) return void binding.notCovered.add(OUTSIDE);
    const isProject = projectOf(folder, top, base) === top;
    const enters = (nested: string, manifests: readonly string[]): boolean => {
      const isPart = name
        ? !manifests.includes('.git')
        : (directory !== undefined && (!isProject || !reach.isGuess)) ||
          manifests.some((manifest) => reach.manifests?.includes(manifest)) ||
          beside.some((each) => each !== top && folder.isInside(each, nested)) ||
          onTheWay.has(nested) ||
          mentioned.some((path) => folder.isInside(path, nested)) ||
          (reach.findsTests === true && hasTests(folder, nested));
      if (!isPart) binding.notCovered.add("code that it picks at run time from the folder's other projects");
      return isPart;
    };
    // A directory that exists to be loaded from holds nothing else, whatever its files are called.
    const isSetAside = directory !== undefined && !isProject && !reach.isGuess && !starts.includes(top);
    const runsAnyName = reach.evaluates === true || reach.language === 'shell' || reach.language === 'other';
    const isBuild = reach.language === 'other' || reach.manifests !== undefined;
    const fits = (file: string): boolean => {
      const path = paths.sep === '/' ? file : file.replaceAll('\\', '/');
      if (name && !path.includes(name)) return false;
      const fileName = paths.basename(file);
      if (isProse(fileName)) return false;
      if (ending !== '' && path.endsWith(ending)) return true;
      // A runner may add an extension, take another for the one that is written, or look inside a directory.
      if (name) return (path.includes(`${name}.`) || path.includes(`${name}/`)) && isCodeFile(folder, file);
      if (reach.manifests?.includes(fileName) || fileName === 'package.json' || isCodeFile(folder, file)) return true;
      if (isBuild && BUILD_SETTINGS.test(file)) return provenanceOf(folder).isTracked(file) !== false;
      // pytest runs the examples in these.
      if (reach.findsTests && /^test.*\.txt$/.test(fileName)) return true;
      const isOddName = mayBeCode(fileName) || (reach.evaluates === true && fileName.endsWith('.txt'));
      return isOddName && (isSetAside || (runsAnyName && provenanceOf(folder).isTracked(file) !== false));
    };
    binding.directories.add(top);
    binding.runsBuild ||= reach.findsTests !== undefined;
    binding.notCovered.add(DATA_FILES);
    // As after reading the directory, nothing is hashed where nothing can be approved.
    const files = folder.isApprovable ? filesUnder(folder, top, enters) : [];
    binding.budget.spend(files.length, 'tokens');
    const fitting = files.filter(fits);
    const isOwnWildcard = Boolean(directory ?? name) && !place.isSupposed && !reach.isGuess && !reach.manifests;
    binding.runsSource ||= isOwnWildcard && fitting.length > 0;
    take(site, fitting, reach, directory || name ? undefined : top);
  }
  const outside = mentioned.filter((path) => !tops.some((top) => folder.isInside(top, path)));
  takeOutside(site, outside, reach.language, !directory);
}

function takeOutside(site: Site, paths: string[], language: Language | undefined, withDirectories: boolean): void {
  const { folder } = site;
  const mayRun = (file: string): boolean => isCodeFile(folder, file) || mayBeCode(folder.paths.basename(file));
  for (const path of paths.filter((each) => isListed(folder, each)))
    if (!folder.isDirectory(path)) take(site, javascriptFiles(folder, path).filter(mayRun), { language });
    else if (withDirectories && !isCache(folder.paths.basename(path)))
      site.with({ loader: undefined }).follow('widely', `${path}/${GAP}`, { language, isGuess: true });
}

/** What a file would be run as, if this load can run it at all. */
function languageIn(folder: Folder, file: string, only: Language | undefined): Language | undefined {
  const head = languageOfName(file) ? '' : new TextDecoder().decode(folder.head(file, 128));
  const own = languageOfName(file) ?? (head.startsWith('#!') ? languageOf(file, head) : undefined);
  // A file with no name of a script is here because the load asks for that very ending.
  if (!own)
    return mayBeCode(folder.paths.basename(file)) || /\.(json|toml|lock|sum|xml)$/.test(file) ? undefined : only;
  return !only || only === 'shell' || only === 'other' || own === only ? own : undefined;
}

const takenBy = memoizeFor((_binding: Binding) => new Set<string>());

/** `project` is given where any of its code may run, and so any of its packages and scripts too. */
function take(outer: Site, files: readonly string[], reach: Reach, project?: string): void {
  const { folder, binding } = outer;
  const { paths } = folder;
  const { language, manifests = [] } = reach;
  const site = outer.with({ isSupposed: true, isGuess: false, config: undefined, loader: undefined });
  const everything = (cwd: string, of: Language | undefined): void => {
    if (of === 'javascript' || of === 'python')
      site.with({ cwd }).follow('dependency', of === 'python' ? 'python' : 'npm', 'everything', '');
  };
  if (project) everything(project, language);
  if (project && site.place.hasLocalPrograms) everything(project, 'javascript');
  // A launch's wide steps overlap, and taking a file again in the same way adds nothing.
  const taken = takenBy(binding, `${language} ${manifests.join()} ${project !== undefined}`);
  const scripts = files.flatMap((file) => {
    if (taken.size === taken.add(file).size) return [];
    const isNamed = binding.files.has(file) && !binding.enclosed.has(file) && !binding.files.get(file);
    if (paths.basename(file) === 'package.json') {
      const listed = project && (!language || language === 'other') ? ownTree(folder, file)?.get('scripts') : undefined;
      if (listed?.entries.length) site.bind(file, { label: 'scripts', content: listed.toJson() });
      return [];
    }
    if (
      file.endsWith('.lock') &&
      !provenanceOf(folder).cameWithFolder(file, paths.join(file, '..', manifests[0] ?? ''))
    )
      return [];
    const runsAs = site.bind(file) && !isNamed ? languageIn(folder, file, language) : undefined;
    return (runsAs ?? manifests.includes(paths.basename(file))) && binding.isNew('taken', file, runsAs)
      ? [{ file, runsAs }]
      : [];
  });
  if (binding.files.size > LIMITS.boundFiles)
    throw new PastLimit(`it may load any of more than the limit of ${LIMITS.boundFiles} files`);

  // A file that may be loaded can load others in turn. Past a size, its project is taken whole, which needs no parsing.
  const sizeOf = (file: string): number => Math.max(folder.stat(file)?.size ?? 0, LEAST_BYTES);
  const cost = scripts.reduce(
    (sum, { file, runsAs }) => sum + sizeOf(file) * (runsAs === 'shell' ? SHELL_WEIGHT : 1),
    0,
  );
  const isRead = cost <= binding.unreadBytes;
  binding.unreadBytes = isRead ? binding.unreadBytes - cost : 0;
  for (const { file, runsAs } of scripts) {
    if (runsAs && isRead && (runsAs !== 'other' || !project)) {
      site.follow('script', file, {
        language: runsAs,
        ...(runsAs === 'shell' ? { args: [file, GAP] } : { isShared: true }),
      });
      continue;
    }
    const around = projectOf(folder, paths.dirname(file), binding.launch.base);
    if (runsAs && binding.isNew('around', around, runsAs)) {
      site.with({ cwd: around }).follow('widely', GAP, { language });
      everything(around, runsAs);
    }
    takeOutside(site, namedBeyond(folder, around)(file), language, true);
  }
}

const namesIn = memoizeFor(
  (folder: Folder, directory) => new Set(['.', '..', ...entriesOf(folder, directory).map(({ name }) => name)]),
);

/** What a file that is not parsed names, and that the code of its project does not include. */
const namedBeyond = memoizeFor((folder: Folder, project) =>
  memoize((file: string): string[] => {
    const { paths } = folder;
    const source = smallSource(folder, file, LIMITS.fileBytes);
    const isShell = languageIn(folder, file, undefined) === 'shell';
    const words = unique((source?.text.match(WORD) ?? []).filter((word) => isShell || word.includes('/')));
    const named = unique([paths.dirname(file), project]).flatMap((start) => {
      const listed = namesIn(folder, start);
      return words.flatMap((word) => (listed.has(word.replace(/\/.*/, '')) ? paths.resolve(start, word) : []));
    });
    return named.filter((path) => {
      if (!folder.owns(path) || folder.isInside(path, file)) return false;
      const isDirectory = folder.isDirectory(path);
      const isElsewhere = projectOf(folder, isDirectory ? path : paths.dirname(path), project) !== project;
      return isElsewhere || (isShell && !isDirectory && folder.isFile(path) && mayBeCode(paths.basename(path)));
    });
  }),
);
