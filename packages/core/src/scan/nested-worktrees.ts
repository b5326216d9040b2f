import { worktreesOf } from '../git/worktrees.ts';
import type { Folder } from '../model/folder.ts';
import type { SubjectReport } from '../model/report.ts';

/** The same definition and the same files. Node also looks above a work tree, and there finds the original's own. */
function repeats(copy: SubjectReport, original: SubjectReport, tree: string): boolean {
  const above = '../'.repeat(tree.split('/').length - 1);
  const names = [...Object.keys(original.files), ...Object.keys(copy.files)];
  const isAlike = (name: string): boolean =>
    copy.files[name] === original.files[name] ||
    (original.directory === '.' && name.startsWith(above) && Object.hasOwn(original.files, name.slice(above.length)));
  return (
    !copy.cutShort &&
    copy.decision !== 'denied' &&
    copy.definitionDigest === original.definitionDigest &&
    names.every(isAlike)
  );
}

/**
 * A work tree inside the folder repeats most of what the folder declares. Only an exact repeat is left out, so a folder
 * gains nothing by passing a directory off as one.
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
  return examined.filter(({ report }) => {
    const tree = nested.find((each) => report.id.startsWith(each));
    const original = tree && byId.get(report.id.slice(tree.length));
    return !original || !repeats(report, original, tree);
  });
}
