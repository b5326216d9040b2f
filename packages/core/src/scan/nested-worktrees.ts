import { worktreesOf } from '../git/worktrees.ts';
import type { Folder } from '../model/folder.ts';
import type { SubjectReport } from '../model/report.ts';

/**
 * A work tree inside the folder repeats most of what the folder declares. Only an exact repeat is left out, with the
 * same digest and decision, so a folder gains nothing by passing a directory off as one.
 */
export function withoutRepeats<T extends { report: SubjectReport }>(
  folder: Folder,
  repositories: readonly string[],
  examined: readonly T[],
): T[] {
  const trees = repositories.length > 1 ? worktreesOf(folder, folder.root) : [];
  const nested = trees
    .filter((tree) => tree !== folder.realRoot && folder.isInside(folder.realRoot, tree))
    .map((tree) => `${folder.relative(tree, folder.realRoot)}/`);
  const byId = new Map(examined.map(({ report }) => [report.id, report]));
  return examined.filter(({ report: { id, digest, decision, cutShort } }) => {
    const original = nested.filter((tree) => id.startsWith(tree)).map((tree) => byId.get(id.slice(tree.length)))[0];
    return cutShort || original?.digest !== digest || original.decision !== decision;
  });
}
