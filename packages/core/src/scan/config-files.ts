// Matches a project directory against the paths that the clients read.
import { CLIENTS } from '../clients/index.ts';
import type { Client, ConfigFile } from '../clients/shared/client.ts';
import type { Folder } from '../model/folder.ts';
import { compare, foldCase, memoize, unique } from '../model/helpers.ts';

export interface ConfigMatch {
  readonly file: string;
  readonly base: string;
  readonly client: Client;
  readonly config: ConfigFile;
}

const segmentsOf = memoize((path: string) => path.toLowerCase().split('/'));

/** A segment is a name, or `*` and the end of a name. */
const fits = (segment: string, name: string): boolean =>
  segment.startsWith('*') ? name.endsWith(segment.slice(1)) : name === segment;

const PATHS = unique(CLIENTS.flatMap(({ files }) => files.flatMap(({ paths }) => paths)));
const FIRST_SEGMENTS = new Set(PATHS.map((path) => segmentsOf(path)[0] ?? ''));
const FIRST_WILDCARDS = [...FIRST_SEGMENTS].filter((segment) => segment.startsWith('*'));

export const mayHoldConfig = (name: string): boolean =>
  FIRST_SEGMENTS.has(name) || FIRST_WILDCARDS.some((segment) => fits(segment, name));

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

  function* descend(directory: string, segments: readonly string[], visited: Set<string>): Generator<string> {
    const [segment = '', ...rest] = segments;
    if (segment === '**') {
      const real = folder.host.realPath(directory) ?? directory;
      if (visited.has(real)) return;
      visited.add(real);
      yield* descend(directory, rest, visited);
    }
    for (const { name, type, path } of list(directory)) {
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
    const listed = [...descend(base, segmentsOf(path), new Set())];
    // Asking the file system as well finds what its own rules for names, or an unlistable directory, would hide.
    const direct = folder.paths.join(base, path);
    return listed.length === 0 && probe && !path.includes('*') && folder.isFile(direct) ? [direct] : listed;
  });
}

/** `only` narrows the search to some of the clients' paths. */
export function findConfigs(folder: Folder, base: string, only: readonly string[] = PATHS): ConfigMatch[] {
  const filesAt = globber(folder, base, base === folder.root);
  return CLIENTS.flatMap((client) =>
    client.files.flatMap((config) =>
      config.paths
        .filter((path) => only.includes(path))
        .flatMap(filesAt)
        .map((file) => ({ file, base, client, config })),
    ),
  );
}
