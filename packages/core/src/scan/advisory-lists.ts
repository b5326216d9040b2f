import type { Folder } from '../model/folder.ts';
import { foldCase, messageOf, uniqueBy } from '../model/helpers.ts';
import type { FileNote } from '../model/launch.ts';
import { LIMITS, mebibytes } from '../model/limits.ts';
import type { Report } from '../model/report.ts';
import { Source, textOf } from '../model/source.ts';
import { type AdvisoryList, advisoriesOn } from '../packages/advisories.ts';
import { lockedIn } from '../packages/locked.ts';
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

/** The releases in a lockfile that an advisory lists. */
export function maliciousDependencies(folder: Folder, lockfile: string, lists: readonly AdvisoryList[]): FileNote[] {
  const { size = 0 } = folder.stat(lockfile) ?? {};
  const isTooLarge = size > LIMITS.lockfileBytes;
  if (isTooLarge) folder.report(lockfile, 'limit', `it is larger than the limit of ${mebibytes(LIMITS.lockfileBytes)}`);
  const bytes = isTooLarge || !folder.reallyOwns(lockfile) ? undefined : folder.head(lockfile, size);
  const source = new Source(lockfile, bytes ? textOf(bytes) : '');
  const locked = uniqueBy(
    lockedIn(
      foldCase(folder.paths.basename(lockfile)),
      folder.paths.basename(folder.paths.dirname(lockfile)),
      source.text,
    ),
    (each) => packageText(each.package),
  );
  return locked.flatMap(({ package: found, offset, length }) =>
    advisoriesOn(lists, [found], (list, error) => reportList(folder, list, error)).map(({ id }) => ({
      topic: 'malicious-dependency',
      span: source.span(offset, length),
      message: `An install takes ${brief(packageText(found))}, which the advisory ${brief(id)} calls malicious.`,
    })),
  );
}
