// The links of the folder's own that lie on the way to a path. Nothing need be at its end.
import type { Folder } from '../model/folder.ts';
import { LIMITS } from '../model/limits.ts';

/** Each link on the way to a file, and then the file itself. To git these are all entries, and any can change alone. */
export function entriesTo(folder: Folder, file: string, links = 0): { file: string; target?: string }[] {
  const { host, paths } = folder;
  const inside = folder.ancestors(file).filter((each) => each !== folder.boundary && folder.owns(each));
  const link = links < LIMITS.links ? inside.findLast((each) => host.readLink(each) !== undefined) : undefined;
  if (link === undefined) return [{ file }];
  const target = host.readLink(link) ?? '';
  const beyond = paths.resolve(link, '..', target, paths.relative(link, file));
  return [{ file: link, target }, ...entriesTo(folder, beyond, links + 1)];
}

export const throughLinks = (folder: Folder, path: string): string => entriesTo(folder, path).at(-1)?.file ?? path;
