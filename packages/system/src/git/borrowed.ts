// A squash, `git checkout BRANCH -- FILE` or a reset leaves another's change looking like an edit of the user's. It is
// known by its text, for as long as the clone has the commit that made it.

import { memoize, memoizeWeakly } from '@pretrust/core/model';
import type { Patch } from './clone-history.ts';

/** Without what a formatter changes. */
const bare = (text: string): string => text.replace(/[\s"'`;,]/g, '');
/** Quotes and indentation can also be all that a change is about. */
const exact = (line: string): string => line.trimEnd();
/** Stands for the start or the end of a file. */
const EDGE = '\0';
/** Two people often write the same shorter line. */
const TELLING_LENGTH = 12;

/** Each run of changed lines as it reads afterwards, with the line on either side. Only that shows a move. */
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

const piecesOf = memoizeWeakly(({ hunks }: Patch) => {
  const signed = (sign: string): string[] => hunks.flat().flatMap((line) => (line[0] === sign ? line.slice(1) : []));
  const added = signed('+');
  const telling = added.map(bare).filter(({ length }) => length >= TELLING_LENGTH);
  return { changes: hunks.flatMap(changesIn), added, telling, removed: signed('-').map(bare) };
});

const lengthOf = (lines: readonly string[]): number => lines.reduce((sum, { length }) => sum + length, 0);
const shareOf = (lines: readonly string[], isKept: (line: string) => boolean): number =>
  lengthOf(lines.filter(isKept)) / lengthOf(lines);

function countsOf(text: string, read: (line: string) => string): Map<string, number> {
  const counts = new Map<string, number>();
  for (const line of text.split('\n').map(read)) counts.set(line, (counts.get(line) ?? 0) + 1);
  return counts;
}

/** A file that has been edited, beside the versions of it that are trusted. It started from the first of those. */
export class EditedText {
  private readonly linesIn = memoize((read: (line: string) => string) => {
    const [now = new Map(), ...before] = this.versions.map((text) => countsOf(text, read));
    return { now, before, isFresh: (line: string) => !before.some((counts) => counts.has(line)) };
  });
  /** With no line breaks, which a formatter may have moved. */
  private readonly flowing: readonly string[];
  private readonly isNew = memoize((piece: string) =>
    this.flowing.every((text, index) => text.includes(piece) === (index === 0)),
  );

  private readonly versions: readonly string[];

  constructor(text: string, trusted: readonly string[]) {
    this.versions = [text, ...trusted];
    this.flowing = this.versions.map((each) => EDGE + bare(each) + EDGE);
  }

  /** For a patch to this very file. The lines around the change may have been changed too. */
  holds(patch: Patch): boolean {
    const { changes, added } = piecesOf(patch);
    const keepsHalf = (read: (line: string) => string): boolean => {
      const { now, isFresh } = this.linesIn(read);
      const isKept = (line: string): boolean => now.has(line) || (line.length >= TELLING_LENGTH && this.isNew(line));
      return shareOf(added.map(read).filter(isFresh), isKept) >= 0.5;
    };
    return changes.some(this.isNew) || keepsHalf(bare) || keepsHalf(exact) || this.lacksWhatItDeletes(patch);
  }

  /** For a patch to a file that is gone, and that may have been renamed to this one. */
  holdsNearlyAllOf(patch: Patch): boolean {
    const { now, isFresh } = this.linesIn(bare);
    return shareOf(piecesOf(patch).telling.filter(isFresh), (line) => now.has(line)) >= 0.75;
  }

  private lacksWhatItDeletes(patch: Patch): boolean {
    const { added, removed } = piecesOf(patch);
    const { now, before: [start = new Map()] = [], isFresh } = this.linesIn(bare);
    const lost = removed.filter((line) => line !== '');
    // A line that was gone at the start shows that the patch has been merged, or was never about this version.
    if (lost.length === 0 || !lost.every((line) => start.has(line)) || added.map(bare).some(isFresh)) return false;
    if (lost.some((line) => (now.get(line) ?? 0) >= start.get(line))) return false;
    // A line that the user has only changed is not deleted.
    const written = [...now.keys()].filter(isFresh);
    return !lost.every((line) => written.some((own) => own.startsWith(line.slice(0, Math.ceil(line.length / 2)))));
  }
}
