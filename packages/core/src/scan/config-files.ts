// Matches a project directory against the paths that tools read.
import { CLIENTS } from '../clients/index.ts';
import type { ConfigFile, Tool } from '../clients/shared/client.ts';
import { inMainWorktree } from '../git/worktrees.ts';
import { LISTED_TOOLS } from '../listed/index.ts';
import type { Folder } from '../model/folder.ts';
import { compare, foldCase, groupBy, memoize, unique } from '../model/helpers.ts';

export interface ConfigMatch {
  readonly file: string;
  readonly base: string;
  readonly client: Tool;
  readonly config: ConfigFile;
  readonly isListed?: boolean | undefined;
}

const segmentsOf = memoize((path: string) => foldCase(path).split('/'));
const firstSegmentOf = (path: string): string => segmentsOf(path)[0] ?? '';

/** A segment is a name, in which one `*` may stand for any part. */
function fits(segment: string, name: string): boolean {
  const star = segment.indexOf('*');
  if (star < 0) return name === segment;
  return (
    name.length >= segment.length - 1 &&
    name.startsWith(segment.slice(0, star)) &&
    name.endsWith(segment.slice(star + 1))
  );
}

/** Tests whether a name, in folded case, is the first step of any of the tools' paths. The walk asks about every name. */
function startsPathOf(tools: readonly Tool[]): (name: string) => boolean {
  const segments = unique(tools.flatMap(({ files }) => files.flatMap(({ paths }) => paths.map(firstSegmentOf))));
  const names = new Set(segments);
  const wildcards = segments.filter((segment) => segment.includes('*'));
  const pattern = new RegExp(
    `^(?:${wildcards.map((each) => each.replaceAll('.', '\\.').replace('*', '.*')).join('|')})$`,
    's',
  );
  return (name) => names.has(name) || pattern.test(name);
}

export const mayHoldGated = startsPathOf(CLIENTS);
export const mayHoldListed = startsPathOf(LISTED_TOOLS);
export const mayHoldConfig = (name: string): boolean => mayHoldGated(name) || mayHoldListed(name);

/** The project directories for which a file, which need not exist yet, could be a config. */
export function projectsOf(folder: Folder, file: string): string[] {
  const inside = folder.ancestors(file).filter((path) => path !== folder.root && folder.isInside(folder.root, path));
  return inside
    .filter((path) => mayHoldConfig(foldCase(folder.paths.basename(path))))
    .map((path) => folder.paths.dirname(path));
}

/** Gives a function from a path with wildcards to the files that it matches below `base`. */
export function globber(folder: Folder, base: string, probe = true): (path: string) => string[] {
  const list = memoize((directory: string) => {
    if (!folder.isDirectory(directory)) return [];
    const entries = folder.list(directory).toSorted((a, b) => compare(a.name, b.name));
    return entries.map(({ name, type }) => ({ name: foldCase(name), type, path: folder.paths.join(directory, name) }));
  });
  const byName = memoize(
    (directory: string) => new Map(groupBy(list(directory), ({ name }) => name).map((group) => [group[0].name, group])),
  );
  // Hundreds of paths are tried in each directory, and `guard` tries them in every directory above too.
  const candidates = (directory: string, segment: string) =>
    segment.includes('*') ? list(directory) : (byName(directory).get(segment) ?? []);

  const topOf = memoize((name: string) => folder.stat(folder.paths.join(base, name)));

  function* descend(directory: string, segments: readonly string[], visited: Set<string>): Generator<string> {
    const [segment = '', ...rest] = segments;
    if (segment === '**') {
      const real = folder.host.realPath(directory) ?? directory;
      if (visited.has(real)) return;
      visited.add(real);
      yield* descend(directory, rest, visited);
    }
    for (const { name, type, path } of candidates(directory, segment)) {
      if (segment === '**') {
        // A link out of the project may be to the whole disk, so it is followed one level only.
        const deeper = type === 'directory' || folder.reallyOwns(path) ? segments : rest;
        if (type !== 'file' && name !== 'node_modules') yield* descend(path, deeper, visited);
      } else if (fits(segment, name)) {
        if (rest.length > 0) yield* descend(path, rest, visited);
        else if (folder.isFile(path)) yield path;
      }
    }
  }

  return memoize((path: string): string[] => {
    const mayMatch = path.startsWith('*') || candidates(base, firstSegmentOf(path)).length > 0;
    const listed = mayMatch ? [...descend(base, segmentsOf(path), new Set())] : [];
    // Asking the file system as well finds what its own rules for names, or an unlistable directory, would hide.
    if (listed.length > 0 || !probe || path.includes('*')) return listed;
    const direct = folder.paths.join(base, path);
    if (folder.stat(base) && topOf(path.replace(/\/.*/, ''))) return folder.isFile(direct) ? [direct] : [];
    if (folder.onShare(direct) === undefined) folder.touched.add(direct);
    return [];
  });
}

function matchesOf<T extends Tool>(
  tools: readonly T[],
  base: string,
  filesAt: (path: string) => string[],
  configsOf: (tool: T) => readonly ConfigFile[] = ({ files }) => files,
): ConfigMatch[] {
  return tools.flatMap((client) =>
    configsOf(client).flatMap((config) =>
      config.paths.flatMap(filesAt).map((file) => ({ file, base, client, config })),
    ),
  );
}

/** The files that editors and agents act on by themselves. `only` narrows the search to some of their paths. */
export function findConfigs(folder: Folder, base: string, only?: readonly string[]): ConfigMatch[] {
  const filesAt = globber(folder, base, base === folder.root);
  const own = matchesOf(CLIENTS, base, (path) => (!only || only.includes(path) ? filesAt(path) : []));
  const main = base === folder.root && !only ? inMainWorktree(folder, base) : undefined;
  if (main === undefined) return own;
  const filesInMain = globber(folder, main, false);
  return [...own, ...matchesOf(CLIENTS, base, filesInMain, ({ fromMainWorktree = [] }) => fromMainWorktree)];
}

/** The files whose launches are only listed. */
export function findListed(folder: Folder, base: string): ConfigMatch[] {
  // A monorepo has thousands of such directories, and each holds few of the paths.
  const names = folder
    .list(base)
    .map(({ name }) => foldCase(name))
    .filter(mayHoldListed);
  const filesAt = globber(folder, base, false);
  const present = (path: string): string[] =>
    names.some((name) => fits(firstSegmentOf(path), name)) ? filesAt(path) : [];
  return matchesOf(LISTED_TOOLS, base, present).map((match) => ({ ...match, isListed: true }));
}
