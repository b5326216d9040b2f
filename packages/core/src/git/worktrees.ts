// The work trees of one repository. A folder can claim any `.git`, so a link counts only if both of its ends agree.
import type { Folder } from '../model/folder.ts';
import { pointedTo } from './paths.ts';

/** A link in place of `.git` would let one folder pass for another. */
function typeOfDotGit(folder: Folder, top: string): string | undefined {
  const dotGit = folder.paths.join(top, '.git');
  return folder.peek(dotGit) && folder.host.readLink(dotGit) === undefined ? folder.peek(dotGit)?.type : undefined;
}

/** Where a linked work tree says that its repository keeps its record. */
const recordOf = (folder: Folder, top: string): string | undefined =>
  typeOfDotGit(folder, top) === 'file' ? pointedTo(folder, folder.paths.join(top, '.git'), 'gitdir: ') : undefined;

/** The real paths of all work trees of the repository that `top` is one of, or none if that does not know it. The main one is first, and a bare repository stands for it. */
export function worktreesOf(folder: Folder, top: string): string[] {
  const { paths, host } = folder;
  const own = recordOf(folder, top);
  const common = host.realPath(own ? paths.join(own, '..', '..') : paths.join(top, '.git'));
  const records = common && typeOfDotGit(folder, top) && paths.join(common, 'worktrees');
  if (!records || folder.peek(records)?.type !== 'directory') return [];

  // A directory that a repository merely tracks must not pass for a bare one.
  if (
    paths.basename(common) !== '.git' &&
    folder
      .ancestors(common)
      .some((above) => folder.peek(paths.join(above, '.git'))?.type === 'directory' && !folder.holdsHome(above))
  )
    return [];
  const linked = folder.list(records).flatMap(({ name }) => {
    const record = paths.join(records, name);
    const dotGit = pointedTo(folder, paths.join(record, 'gitdir'), '');
    const tree = dotGit && host.realPath(paths.dirname(dotGit));
    const claimed = tree && recordOf(folder, tree);
    return claimed && host.realPath(claimed) === record ? tree : [];
  });
  const all = [paths.basename(common) === '.git' ? paths.dirname(common) : common, ...linked];
  return all.includes(host.realPath(top) ?? top) ? all : [];
}

/** The same directory in the work tree that the folder claims as its main one. Clients take that claim at its word. */
export function inMainWorktree(folder: Folder, directory: string): string | undefined {
  const { paths, boundary } = folder;
  const records = paths.dirname(recordOf(folder, boundary) ?? '');
  if (paths.basename(records) !== 'worktrees') return undefined;
  return paths.resolve(records, '../..', folder.relative(directory, boundary));
}
