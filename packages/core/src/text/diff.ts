import { diffLines } from 'diff';
import { visible } from './visible.ts';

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
