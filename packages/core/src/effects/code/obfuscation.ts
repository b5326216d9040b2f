import { memoizeWeakly } from '../../model/memoize.ts';
import type { Source } from '../../model/source.ts';

/** The names that obfuscators make up. A minifier's names are short. */
const HEX_NAME = /\b_0x[\da-f]{4,8}\b/g;
/** A string of letters, each spelled as an escape although it needs none. */
const SPELLED_WORD = /['"](?:\\x(?:[46][1-9a-f]|[57][\da])){4,}['"]/gi;
/** JavaScript that is written with six marks and nothing else. */
const ONLY_MARKS = /(?<![[\]()!+])[[\]()!+]{400}/;

/** Each of these characters shows nothing, and can stand for a byte. A region's flag has at most seven in a row. */
const PACKED = /(?:[\ufe00-\ufe0f\u3164\uffa0]|\udb40[\udc20-\uddef]){10}/;
const PADDED = /(?:^|[;,})\]]|\*\/)(?:[ \t]{200,}|\t{50,})[\w(!;[.$]|\S(?:[ \t]{200,}|\t{50,})(?:;|&&|\|\|)/m;

export const isPacked = (text: string): boolean => text.length >= 10 && PACKED.test(text);

/** How code was made hard to read on purpose, if it was. Minified code is small, not hidden. It completes "which". */
export const obfuscationOf = memoizeWeakly(({ text }: Source): string | false => {
  const count = (pattern: RegExp): number => new Set(text.match(pattern)).size;
  if (count(HEX_NAME) >= 4 || count(SPELLED_WORD) >= 3 || ONLY_MARKS.test(text)) return 'is obfuscated';
  return isPacked(text) && 'holds invisible text';
});

export const isPadded = memoizeWeakly(({ text }: Source): boolean => PADDED.test(text));
