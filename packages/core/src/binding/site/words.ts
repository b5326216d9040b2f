// The binder knows a word only as far as it is written out. The rest of it is a gap, which no real word can hold.
import { combinations, unique } from '../../model/collections.ts';

export const GAP = '\0?\0';
/** A gap that the folder cannot fill, such as one of the user's own variables. */
export const USERS = '\0\0';

/** Stands for one of the launch's variables, which differ between the launches that share a file. */
export const reference = (name: string): string => `\0${name}\0`;

export const isComputed = (word: string): boolean => word.includes('\0');

/** Nothing of it is written out. */
export const isGap = (word: string): boolean => word !== '' && word.replaceAll(GAP, '') === '';

/** Each way to take one word from each list. Where there are too many, a choice becomes a gap. */
export const choices = <T>(lists: readonly (readonly T[])[], gap: T): T[][] =>
  combinations(lists) ?? [lists.map(([first = gap, other]) => (other === undefined ? first : gap))];

export const joined = (parts: readonly (readonly string[])[], separator = ''): string[] =>
  unique(choices(parts, GAP).map((choice) => choice.join(separator)));

/** Stands for a gap while code is parsed. */
const STAND_IN = '_pretrust_gap_';
export const withStandIns = (code: string): string => code.replace(/\0\??\0/g, STAND_IN);
export const withGaps = (text: string): string => text.replaceAll('\0', '').replaceAll(STAND_IN, GAP);
