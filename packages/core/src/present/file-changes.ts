// What has changed in the files of a launch since it was allowed.
import type { FileChange } from '../model/report.ts';
import { unifiedDiff } from '../text/diff.ts';
import { count, visible } from '../text/visible.ts';

/** Says what it leaves out past `most` lines, so that a long harmless change cannot hide the next one unnoticed. */
export function fileChangeLines(changes: readonly FileChange[], most = Infinity): string[] {
  const blocks = changes.map(({ file, before, after }) => {
    const title = `== ${visible(file)}`;
    if (after === undefined)
      return [
        title,
        'It is too large, is not text, may hold secrets, is one of many or has just changed again, so it is not shown.',
      ];
    if (before === undefined) return [title, 'No copy of what you allowed was kept, so read the file itself.'];
    const lines = unifiedDiff(before, after);
    return [title, ...(lines.length > 0 ? lines : ['It has no difference that can be shown.'])];
  });
  const lines = blocks.flat();
  if (lines.length <= most) return lines;
  let total = 0;
  const unseen = blocks.filter(({ length }) => (total += length) > most).length;
  return [
    ...lines.slice(0, most),
    `${count(lines.length - most, 'more line')} of changes, in ${count(unseen, 'file')}, not shown.`,
  ];
}
