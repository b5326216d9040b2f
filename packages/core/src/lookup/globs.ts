// Paths with wildcards, matched in any case.

import { compare, groupsByKey } from '../model/collections.ts';
import type { Folder } from '../model/folder.ts';
import { foldCase } from '../model/letter-case.ts';
import { memoize } from '../model/memoize.ts';

const segmentsOf = memoize((path: string) => foldCase(path).split('/'));
export const firstSegmentOf = (path: string): string => segmentsOf(path)[0] ?? '';

/** A segment is a name, in which one `*` may stand for any part. */
export function fits(segment: string, name: string): boolean {
  const star = segment.indexOf('*');
  if (star < 0) return name === segment;
  return (
    name.length >= segment.length - 1 &&
    name.startsWith(segment.slice(0, star)) &&
    name.endsWith(segment.slice(star + 1))
  );
}

/** Gives a function from a path with wildcards to the files that it matches below `base`. */
export function globber(folder: Folder, base: string, probe = true): (path: string) => string[] {
  const list = memoize((directory: string) =>
    folder.isDirectory(directory)
      ? folder.list(directory).map((entry) => ({ folded: foldCase(entry.name), entry }))
      : [],
  );
  const foldedIn = memoize((directory: string) => groupsByKey(list(directory), ({ folded }) => folded));
  // Hundreds of paths are tried in each directory, and `guard` tries them in every directory above too.
  const mayHold = (directory: string, segment: string): boolean =>
    segment.includes('*') || foldedIn(directory).has(segment);
  const candidates = (directory: string, segment: string) =>
    (segment.includes('*') ? list(directory) : (foldedIn(directory).get(segment) ?? []))
      .filter(({ folded }) => segment === '**' || fits(segment, folded))
      .toSorted((a, b) => compare(a.entry.name, b.entry.name));

  const topOf = memoize((name: string) => folder.stat(folder.paths.join(base, name)));

  function* descend(directory: string, segments: readonly string[], visited: Set<string>): Generator<string> {
    const [segment = '', ...rest] = segments;
    if (segment === '**') {
      const real = folder.host.realPath(directory) ?? directory;
      if (visited.has(real)) return;
      visited.add(real);
      yield* descend(directory, rest, visited);
    }
    for (const { folded, entry } of candidates(directory, segment)) {
      const path = folder.paths.join(directory, entry.name);
      if (segment === '**') {
        // A link out of the project may be to the whole disk, so it is followed one level only.
        const deeper = entry.type === 'directory' || folder.reallyOwns(path) ? segments : rest;
        if (entry.type !== 'file' && folded !== 'node_modules') yield* descend(path, deeper, visited);
      } else if (rest.length > 0) yield* descend(path, rest, visited);
      else if (folder.isFile(path)) yield path;
    }
  }

  return memoize((path: string): string[] => {
    const listed = mayHold(base, firstSegmentOf(path)) ? [...descend(base, segmentsOf(path), new Set())] : [];
    // Asking the file system as well finds what its own rules for names, or an unlistable directory, would hide.
    if (listed.length > 0 || !probe || path.includes('*')) return listed;
    const direct = folder.paths.join(base, path);
    if (folder.stat(base) && topOf(path.replace(/\/.*/, ''))) return folder.isFile(direct) ? [direct] : [];
    if (folder.onShare(direct) === undefined) folder.touched.add(direct);
    return [];
  });
}
