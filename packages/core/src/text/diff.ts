import { diffLines, structuredPatch } from 'diff';
import { clip, visible } from './visible.ts';

const LONGEST_DIFF = 2000;

/** The lines of a JSON text that went and came, marked with `-` and `+`. */
export function lineDiff(earlier: string, later: string): string[] {
  // A comma that only moved is no change.
  const [before = '', after = ''] = [earlier, later].map((text) => `${text}\n`.replaceAll(',\n', '\n'));
  const parts = diffLines(before, after, { maxEditLength: LONGEST_DIFF }) ?? [
    { value: before, added: false, removed: true },
    { value: after, added: true, removed: false },
  ];
  return parts
    .filter(({ added, removed }) => added || removed)
    .flatMap(({ value, added }) =>
      value
        .trimEnd()
        .split('\n')
        .map((line) => `${added ? '+' : '-'} ${visible(line.trim())}`),
    );
}

/** The changed lines of a file, with their numbers and two lines around them. */
export function unifiedDiff(earlier: string, later: string): string[] {
  // A line ending is shown only where it is what changed.
  const isCrlf = [earlier, later].every((text) => !/(?<!\r)\n/.test(text));
  const [before = '', after = ''] = [earlier, later].map((text) => (isCrlf ? text.replaceAll('\r\n', '\n') : text));
  const patch = structuredPatch('', '', before, after, '', '', { context: 2, maxEditLength: LONGEST_DIFF });
  const lines = patch?.hunks.flatMap((hunk) => [
    `@@ line ${hunk.newStart}`,
    ...hunk.lines.filter((line) => !line.startsWith('\\')),
  ]);
  return (lines ?? after.split('\n').map((line) => `+${line}`)).map((line) =>
    clip(visible(line.replaceAll('\t', '  ')), 400),
  );
}
