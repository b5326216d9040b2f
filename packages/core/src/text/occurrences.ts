// Finds many words in a text in one pass.
import AhoCorasick from 'modern-ahocorasick';
import { unique } from '../model/collections.ts';
import { memoizeWeakly } from '../model/memoize.ts';

/** Up to this many words, searching for each in turn is faster than building an automaton. */
export const FEW_WORDS = 32;

/** The library matches whole graphemes, so a combining mark after a secret would hide it. This keeps every offset. */
const inAscii = (text: string): string => text.replace(/[^ -~]/g, '\x01');

/** Each of a launch's words is searched with the same list. */
const finderFor = memoizeWeakly(
  (words: readonly string[]) => new AhoCorasick(unique(words.filter(Boolean).map(inAscii))),
);

/** In the text's order. Of two that overlap, the earlier counts, and then the longer. */
export const placesOf = (words: readonly string[], text: string): { start: number; end: number }[] =>
  finderFor(words).search(inAscii(text), { strategy: 'leftmost-longest' });

/** Those of the words that any of the texts holds. */
export function wordsWithin(words: readonly string[], texts: readonly string[]): Set<string> {
  if (words.length <= FEW_WORDS || texts.length === 0)
    return new Set(words.filter((word) => texts.some((text) => text.includes(word))));
  const counts = finderFor(words).countByPattern(texts.map(inAscii).join('\n'));
  const found = new Set(unique(words.filter(Boolean).map(inAscii)).filter((_, index) => counts[index]));
  return new Set(words.filter((word) => found.has(inAscii(word))));
}
