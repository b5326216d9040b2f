import { uniqueBy } from '../model/collections.ts';
import { messageOf } from '../model/errors.ts';
import type { Folder } from '../model/folder.ts';
import type { FileNote } from '../model/launch.ts';
import { foldCase } from '../model/letter-case.ts';
import { LIMITS, mebibytes } from '../model/limits.ts';
import type { Report } from '../model/report.ts';
import { Source, textOf } from '../model/source.ts';
import { type AdvisoryList, advisoriesOn } from '../packages/advisories.ts';
import { includedBy, lockedIn } from '../packages/locked.ts';
import { packageText } from '../packages/names.ts';
import { brief } from '../text/visible.ts';

/** A list that cannot be read must not pass for one that lists nothing. */
export const reportList = (folder: Folder, { path }: AdvisoryList, error: unknown): void =>
  folder.report(path, 'access', `no package was checked against these advisories (${messageOf(error)})`);

export function summariesOf(folder: Folder, lists: readonly AdvisoryList[] = []): Report['advisoryLists'] {
  return lists.flatMap((list) => {
    try {
      return list.summary();
    } catch (error) {
      reportList(folder, list, error);
      return [];
    }
  });
}

function readLockfile(folder: Folder, lockfile: string): Source {
  const { size = 0 } = folder.stat(lockfile) ?? {};
  const isTooLarge = size > LIMITS.lockfileBytes;
  if (isTooLarge) folder.report(lockfile, 'limit', `it is larger than the limit of ${mebibytes(LIMITS.lockfileBytes)}`);
  const bytes = isTooLarge || !folder.reallyOwns(lockfile) ? undefined : folder.head(lockfile, size);
  return new Source(lockfile, bytes ? textOf(bytes) : '');
}

/** The releases in the lockfiles that an advisory lists. */
export function* maliciousDependencies(
  folder: Folder,
  lockfiles: readonly string[],
  lists: readonly AdvisoryList[],
): Generator<FileNote> {
  const { paths } = folder;
  // Each file with the one whose name tells its format.
  const pending = new Map(lockfiles.map((file) => [file, file]));
  for (const [file, named] of pending) {
    const source = readLockfile(folder, file);
    const lockfile = [foldCase(paths.basename(named)), paths.basename(paths.dirname(named)), source.text] as const;
    for (const included of includedBy(...lockfile).map((name) => paths.resolve(file, '..', name)))
      if (!pending.has(included) && folder.isOwnFile(included)) pending.set(included, named);
    for (const { package: found, offset, length } of uniqueBy(lockedIn(...lockfile), (each) =>
      packageText(each.package),
    ))
      for (const { id } of advisoriesOn(lists, [found], (list, error) => reportList(folder, list, error)))
        yield {
          topic: 'malicious-dependency',
          span: source.span(offset, length),
          message: `An install takes ${brief(packageText(found))}, which the advisory ${brief(id)} calls malicious.`,
        };
  }
}
