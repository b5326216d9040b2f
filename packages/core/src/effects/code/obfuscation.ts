import { memoizeWeakly } from '../../model/helpers.ts';
import type { Source } from '../../model/source.ts';

/** The names that obfuscators make up. A minifier's names are short. */
const HEX_NAME = /\b_0x[\da-f]{4,8}\b/g;
/** A string of letters, each spelled as an escape although it needs none. */
const SPELLED_WORD = /['"](?:\\x(?:[46][1-9a-f]|[57][\da])){4,}['"]/gi;
/** JavaScript that is written with six marks and nothing else. */
const ONLY_MARKS = /(?<![[\]()!+])[[\]()!+]{400}/;

/** Whether code was made hard to read on purpose. Minified code is small, not hidden. */
export const isObfuscated = memoizeWeakly(({ text }: Source): boolean => {
  const count = (pattern: RegExp): number => new Set(text.match(pattern)).size;
  return count(HEX_NAME) >= 4 || count(SPELLED_WORD) >= 3 || ONLY_MARKS.test(text);
});
