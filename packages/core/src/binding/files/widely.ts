// Binds the code around a target that is not known: that of the smallest directory or project which must hold it.

import { provenanceOf } from '../../git/provenance.ts';
import { isProse, languageOf, languageOfName, mayBeCode } from '../../lookup/file-kinds.ts';
import { javascriptFiles } from '../../lookup/javascript-modules.ts';
import { ownSource, ownTree } from '../../lookup/project.ts';
import { PastLimit } from '../../model/budget.ts';
import { Folder } from '../../model/folder.ts';
import { memoize, memoizeFor, memoizeWeakly, unique } from '../../model/helpers.ts';
import { type Language, wordsOf } from '../../model/launch.ts';
import { LIMITS } from '../../model/limits.ts';
import { Source } from '../../model/source.ts';
import { isCodeFile } from '../site/code-files.ts';
import { entriesOf, filesUnder, isCache, isManifest, projectOf } from '../site/project-files.ts';
import { type Binding, DATA_FILES, OUTSIDE, type Reach, type Site } from '../site/site.ts';
import { GAP, isComputed, USERS } from '../site/words.ts';

/** Even an empty file takes a step of the launch's budget. */
const LEAST_BYTES = 512;
/** Walking a shell script costs this much more than reading a module. */
const SHELL_WEIGHT = 8;
const TEST = /[._](test|spec)\.\w+$|^(test_.*|conftest)\.py$|^(__)?tests?(__)?$/;

/** The words of a text that could be paths. A computed target is often put together from them. */
const wordsIn = (text: string): string[] => unique(text.match(/[\w@./-]{2,300}/g) ?? []);
const wordsOfFile = memoizeWeakly((source: Source) => wordsIn(source.text));

const mentions = memoizeWeakly((_binding: Binding) => new Map<string, string[]>());

const stemsIn = memoizeFor(
  (folder: Folder, directory) => new Set(entriesOf(folder, directory).map(({ name }) => stemOf(name))),
);
const stemOf = (name: string): string => name.replace(/(?<=.)\..*/s, '');
/** With any extension, since a runner may add one. */
const isListed = (folder: Folder, path: string): boolean =>
  stemsIn(folder, folder.paths.dirname(path)).has(stemOf(folder.paths.basename(path)));

/** The paths that the launch's words, the loading file and the settings that it names could lead to. */
function mentionedBy(site: Site, starts: readonly string[]): string[] {
  const { folder, binding, place } = site;
  const resolved = (words: readonly string[]): string[] =>
    words.flatMap((word) => starts.map((start) => folder.paths.join(start, word)));
  const declared = binding.launch.resolutions.flatMap(({ invocation }) => wordsOf(invocation));
  const own = [
    ...wordsIn(declared.map(({ text }) => text.replaceAll(binding.launch.base, '.')).join(' ')),
    ...(place.loader ? wordsOfFile(place.loader) : []),
  ];
  const settings = resolved(own.filter((word) => /\.(json|ya?ml|toml)$/.test(word) && !isManifest(word))).flatMap(
    (file) => (folder.owns(file) && (folder.stat(file)?.size ?? 0) <= 64 * 1024 ? (ownSource(folder, file) ?? []) : []),
  );
  binding.budget.spend(own.length, 'tokens');
  return unique(resolved([...own, ...settings.flatMap(wordsOfFile)]).map((path) => folder.paths.resolve(path))).filter(
    (path) => folder.owns(path) && isListed(folder, path) && !starts.some((start) => folder.isInside(path, start)),
  );
}

export function bindWidely(site: Site, pattern: string, reach: Reach = {}): void {
  const { folder, binding, place } = site;
  const { paths } = folder;
  if (pattern === USERS) return void binding.notCovered.add('what your own variables name');
  if (binding.bindsNamedOnly) return;
  if (!isComputed(pattern)) return take(site, [pattern], reach);
  const [start = '', ...rest] = pattern.replaceAll('\\', '/').split('\0');
  const directory = paths.resolve(start.slice(0, start.lastIndexOf('/') + 1));
  const isAnywhere =
    start === '' ||
    rest.some((part) => /(^|\/)\.\.(\/|$)/.test(part)) ||
    (!folder.owns(directory) && folder.isInside(directory, folder.root));
  const ending = rest.at(-1)?.replace(/^.*\/\.\.?(?=\/)/s, '') ?? '';
  const name = /\/[^/]+$/.test(ending) ? ending.replace(/\.[cm]?[jt]sx?$/, '') : undefined;
  const beside = place.loader && folder.owns(place.loader.path) ? [paths.dirname(place.loader.path)] : [];
  const starts = unique([...beside, site.directory]);
  const tops = isAnywhere
    ? unique(starts.filter(folder.owns).map((each) => projectOf(folder, each, binding.launch.base)))
    : [directory];
  const from = isAnywhere ? unique([...starts, ...tops]) : starts;
  const key = JSON.stringify([place.loader?.path, from]);
  if (name === undefined && !mentions(binding).has(key)) mentions(binding).set(key, mentionedBy(site, from));
  const mentioned = (name === undefined && mentions(binding).get(key)) || [];
  binding.budget.spend(mentioned.length, 'syntax');
  const onTheWay = new Set(mentioned.flatMap((path) => folder.ancestors(path)));

  for (const top of tops) {
    // A config in the home, or a folder that holds it, has no project around it.
    if (!folder.owns(top) || folder.isInside(top, folder.host.home)) return void binding.notCovered.add(OUTSIDE);
    const isProject = projectOf(folder, top, binding.launch.base) === top;
    const enters = (nested: string, manifests: readonly string[]): boolean => {
      const isPart =
        name !== undefined
          ? !manifests.includes('.git')
          : (!isAnywhere && (!isProject || !reach.isGuess)) ||
            manifests.some((manifest) => reach.manifests?.includes(manifest)) ||
            beside.some((each) => each !== top && folder.isInside(each, nested)) ||
            onTheWay.has(nested) ||
            mentioned.some((path) => folder.isInside(path, nested)) ||
            (reach.findsTests === true &&
              filesUnder(folder, nested, () => true).some((file) =>
                folder
                  .relative(file, nested)
                  .split('/')
                  .some((step) => TEST.test(step)),
              ));
      if (!isPart) binding.notCovered.add("code that it picks at run time from the folder's other projects");
      return isPart;
    };
    // A directory that exists to be loaded from holds nothing else, whatever its files are called.
    const isSetAside = !isAnywhere && !isProject && !reach.isGuess && !starts.includes(top);
    const fits = (file: string): boolean => {
      const [base, path] = [paths.basename(file), file.replaceAll('\\', '/')];
      if (isProse(base)) return false;
      if (ending !== '' && path.endsWith(ending)) return true;
      // A runner may add an extension, take another for the one that is written, or look inside a directory.
      if (name !== undefined)
        return (path.includes(`${name}.`) || path.includes(`${name}/`)) && isCodeFile(folder, file);
      if (reach.manifests?.includes(base) || base === 'package.json' || isCodeFile(folder, file)) return true;
      const runsAnyName = reach.evaluates || reach.language === 'shell' || reach.language === 'other';
      const isOddName = mayBeCode(base) || (reach.evaluates === true && base.endsWith('.txt'));
      return isOddName && (isSetAside || (runsAnyName === true && provenanceOf(folder).isTracked(file) !== false));
    };
    binding.directories.add(top);
    binding.notCovered.add(DATA_FILES);
    // As after reading the directory, nothing is hashed where nothing can be approved.
    const files = folder.isApprovable ? filesUnder(folder, top, enters) : [];
    binding.budget.spend(files.length, 'tokens');
    take(site, files.filter(fits), reach, isAnywhere && name === undefined ? top : undefined);
  }
  takeOutside(
    site,
    mentioned.filter((path) => !tops.some((top) => folder.isInside(top, path))),
    reach,
    isAnywhere,
  );
}

function takeOutside(site: Site, paths: readonly string[], { language }: Reach, withDirectories: boolean): void {
  const { folder } = site;
  for (const path of paths.filter((each) => isListed(folder, each)))
    if (!folder.isDirectory(path))
      take(
        site,
        javascriptFiles(folder, path).filter(
          (file) => isCodeFile(folder, file) || mayBeCode(folder.paths.basename(file)),
        ),
        { language },
      );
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
  if (project)
    for (const of of [language, site.place.hasLocalPrograms ? ('javascript' as const) : undefined])
      everything(project, of);
  const scripts = files.flatMap((file) => {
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
  const cost = scripts.reduce(
    (sum, { file, runsAs }) =>
      sum + Math.max(folder.stat(file)?.size ?? 0, LEAST_BYTES) * (runsAs === 'shell' ? SHELL_WEIGHT : 1),
    0,
  );
  const isRead = cost <= binding.unreadBytes;
  binding.unreadBytes = isRead ? binding.unreadBytes - cost : 0;
  for (const { file, runsAs } of scripts) {
    const around = projectOf(folder, paths.dirname(file), binding.launch.base);
    if (runsAs && isRead && (runsAs !== 'other' || !project)) {
      site.follow('script', file, {
        language: runsAs,
        isShared: runsAs !== 'shell',
        args: runsAs === 'shell' ? [file, GAP] : undefined,
      });
      continue;
    }
    if (runsAs && binding.isNew('around', around, runsAs)) {
      site.with({ cwd: around }).follow('widely', GAP, { language });
      everything(around, runsAs);
    }
    takeOutside(site, namedBeyond(folder, around)(file), { language }, true);
  }
}

/** What a file that is not parsed names, and that the code of its project does not include. */
const namedBeyond = memoizeFor((folder: Folder, project) =>
  memoize((file: string): string[] => {
    const { paths } = folder;
    const source = (folder.stat(file)?.size ?? 0) <= LIMITS.fileBytes ? ownSource(folder, file) : undefined;
    const isShell = languageIn(folder, file, undefined) === 'shell';
    const words = source ? wordsOfFile(source).filter((word) => isShell || word.includes('/')) : [];
    const named = unique([paths.dirname(file), project]).flatMap((start) => {
      const listed = new Set(['.', '..', ...entriesOf(folder, start).map(({ name }) => name)]);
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
