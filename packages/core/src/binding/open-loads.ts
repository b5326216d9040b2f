// Finds the files that a load could lead to, when it could not be resolved to one.
import { javascriptFiles } from '../commands/code/javascript-modules.ts';
import { isProse, mayBeCode } from '../commands/process/file-kinds.ts';
import type { OpenLoad } from '../commands/process/loads.ts';
import { GAP, resolvePath } from '../commands/process/paths.ts';
import type { Process } from '../commands/process/process.ts';
import type { Folder } from '../model/folder.ts';
import { unique } from '../model/helpers.ts';
import { type Launch, wordsOf } from '../model/launch.ts';
import { filesUnder, projectOf } from './project-files.ts';

export type Load = OpenLoad<Process>;

/** The files that a load may lead to in one directory. */
export interface Reach {
  /** Absent when the load names these very files. */
  readonly directory?: string;
  readonly files: readonly string[];
  /** It is a whole project, whose package scripts can run too. */
  readonly isProject?: boolean;
}

const PATH_LIKE = /[\w@./-]{2,300}/g;
const withoutExtension = (path: string): string => path.replace(/\.\w+$/, '');

/** What a pattern says for certain: the directory that it starts in, and how it ends. */
function partsOf(
  folder: Folder,
  { pattern, directory }: Load,
): { within?: string | undefined; ending: string; isExact: boolean } {
  // The folder's own path may hold any character.
  const top = pattern.startsWith(folder.boundary) ? folder.boundary : '';
  const [start = '', ...rest] = pattern.slice(top.length).replaceAll('\\', '/').split(GAP);
  if (rest.length === 0) return { within: resolvePath(pattern, directory, folder), ending: '', isExact: true };
  const isAnywhere = (top === '' && /^[$%]/.test(pattern)) || rest.some((part) => /(^|\/)\.\.(\/|$)/.test(part));
  const within = isAnywhere ? undefined : resolvePath(`${top}${start.replace(/[^/]*$/, '')}` || '.', directory, folder);
  return { within, ending: rest.at(-1)?.replace(/^.*\/\.\.?(?=\/)/, '') ?? '', isExact: false };
}

/** The files and directories of the folder's that a text names by a path that goes upwards. */
export function reachedUpwards(process: Process, text: string, from: readonly string[]): Reach[] {
  const { folder } = process;
  const named = text.includes('../') ? unique(text.match(PATH_LIKE) ?? []).filter((word) => word.includes('../')) : [];
  return named
    .flatMap((word) => from.map((directory) => folder.paths.join(directory, word)))
    .filter((path) => folder.owns(path) && !from.some((directory) => folder.isInside(path, directory)))
    .map((path) => {
      const isCode = (file: string): boolean => mayBeCode(folder.paths.basename(file));
      if (!folder.isDirectory(path)) return { files: javascriptFiles(process, path).filter(isCode) };
      return { directory: path, files: filesUnder(folder, path, { enters: () => true }).filter(isCode) };
    });
}

export function reachOf(launch: Launch, load: Load): Reach[] {
  const { process, manifests = [] } = load;
  const { folder, trace } = process;
  const { paths } = folder;
  const { within, ending, isExact } = partsOf(folder, load);
  if (isExact || folder.isOwnFile(resolvePath(load.pattern, load.directory, folder) ?? '')) {
    const file = resolvePath(load.pattern, load.directory, folder) ?? '';
    return [{ files: folder.isOwnFile(file) && !isProse(paths.basename(file)) ? [file] : [] }];
  }

  const endsWithName = /\/[^/]+\.\w+$/.test(ending);
  const fits = (file: string): boolean => {
    const [name, path] = [paths.basename(file), file.replaceAll('\\', '/')];
    if (endsWithName)
      return (
        !isProse(name) &&
        withoutExtension(path).endsWith(withoutExtension(ending)) &&
        (path.endsWith(ending) || mayBeCode(name))
      );
    return (
      mayBeCode(name) ||
      manifests.includes(name) ||
      name === 'package.json' ||
      (load.evaluates === true && name.endsWith('.txt') && !isProse(name)) ||
      (ending !== '' && path.endsWith(ending) && !isProse(name))
    );
  };
  const reach = (
    directory: string,
    enters: (directory: string, manifests: readonly string[]) => boolean,
    isProject = false,
  ): Reach[] => {
    // A config in the home, or a folder that holds it, has no project around it.
    if (folder.owns(directory) && !folder.isInside(directory, folder.host.home))
      return [
        {
          directory,
          files: filesUnder(folder, directory, { enters }).filter(fits),
          isProject: isProject && !endsWithName,
        },
      ];
    trace.notCovered.add('files outside the folder');
    return [];
  };

  const loader = process.origin.via?.source;
  const beside = loader && folder.owns(loader.path) ? paths.dirname(loader.path) : undefined;
  const words = launch.resolutions.flatMap(({ invocation }) =>
    wordsOf(invocation).map(({ text }) => text.replaceAll(launch.base, '.')),
  );
  const text = [...words, loader?.text ?? ''].join(' ');
  const upwards = reachedUpwards(process, text, unique([beside ?? [], within ?? [], process.cwd].flat()));
  if (within !== undefined) return [...reach(within, () => true), ...upwards.filter(({ directory }) => !directory)];

  const starts = [beside, process.cwd].flatMap((directory) =>
    directory !== undefined && folder.owns(directory) ? directory : [],
  );
  const projects = unique(starts.map((directory) => projectOf(folder, directory, launch.base)));
  let named: Set<string> | undefined;
  const isRelated = (directory: string, found: readonly string[]): boolean => {
    named ??= new Set(text.match(PATH_LIKE)?.map((word) => word.replace(/^[./]*\/|\/$/g, '')));
    const places = projects.map((project) => folder.relative(directory, project));
    const isNamed = [...named].some(
      (word) =>
        word === paths.basename(directory) ||
        places.some((place) => `${place}/`.startsWith(`${word}/`) || word.startsWith(`${place}/`)),
    );
    const isBelowLoader = beside !== undefined && !projects.includes(beside) && folder.isInside(beside, directory);
    const isEntered = endsWithName
      ? !found.includes('.git') || isNamed
      : isNamed || isBelowLoader || found.some((name) => manifests.includes(name));
    if (!isEntered && !projects.includes(directory))
      trace.notCovered.add("code that it picks at run time from the folder's other projects");
    return isEntered;
  };
  return [...projects.flatMap((project) => reach(project, isRelated, true)), ...upwards];
}
