// A squash, `git checkout BRANCH -- FILE` or a reset leaves another's change looking like an edit of the user's. It is
// known by its text, for as long as the clone has the commit that made it.

import { memoize, memoizeWeakly } from '@pretrust/core/model';
import type { Patch } from './clone-history.ts';

/** Without what a formatter changes, which includes where the lines break. */
const bare = (text: string): string => text.replace(/[\s"'`;,]/g, '');
/** Stands for the start or the end of a file. */
const EDGE = '\0';

/** Two people often write the same shorter line, and seldom the same longer one in the same file. */
const TELLING_LENGTH = 12;
const UNIQUE_LENGTH = 40;

/** Each run of changed lines as it reads afterwards, with the line on either side. That shows a move or a deletion too. */
function changesIn(hunk: readonly string[]): string[] {
  const changes: string[] = [];
  let [above, change]: [string, string | undefined] = [EDGE, undefined];
  for (const line of [...hunk, ` ${EDGE}`]) {
    const text = bare(line.slice(1));
    if (text === '') continue;
    if (line.startsWith(' ')) {
      if (change !== undefined) changes.push(change + text);
      [above, change] = [text, undefined];
    } else change = (change ?? above) + (line.startsWith('+') ? text : '');
  }
  return changes;
}

const piecesOf = memoizeWeakly(({ hunks }: Patch) => ({
  changes: hunks.flatMap(changesIn),
  added: hunks
    .flat()
    .flatMap((line) => (line.startsWith('+') ? bare(line.slice(1)) : []))
    .filter(({ length }) => length >= TELLING_LENGTH),
}));

const lengthOf = (lines: readonly string[]): number => lines.reduce((sum, { length }) => sum + length, 0);

/**
 * Gives a test of whether a file holds a patch's change, where none of its `trusted` versions did. A patch to another
 * file counts only if nearly all of it is there, as after a rename.
 */
export function holdsChange(
  text: string,
  trusted: readonly string[],
): (patch: Patch, isOfThisFile: boolean) => boolean {
  const [now = '', ...before] = [text, ...trusted].map((each) => EDGE + bare(each) + EDGE);
  const isFresh = memoize((piece: string) => !before.some((version) => version.includes(piece)));
  const isNew = memoize((piece: string) => now.includes(piece) && isFresh(piece));
  // Other files have too many lines to search the whole text for each.
  const lines = new Set(text.split('\n').map(bare));
  return (patch, isOfThisFile) => {
    const { changes, added } = piecesOf(patch);
    if (changes.some(isNew)) return true;
    // The user may have edited the lines around it since.
    const kept = added.filter((line) => (isOfThisFile || lines.has(line)) && isNew(line));
    if (kept.length === 0) return false;
    const share = lengthOf(kept) / lengthOf(added.filter(isFresh));
    return isOfThisFile ? share >= 0.5 || kept.some(({ length }) => length >= UNIQUE_LENGTH) : share >= 0.75;
  };
}
