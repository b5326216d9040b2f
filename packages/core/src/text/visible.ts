// Text from a folder passes through here on its way to a person.
import { isPrintableAscii } from '../model/letter-case.ts';

/** Controls, bidirectional marks, invisible characters, odd spaces and lone surrogates. Made on first use, which is slow. */
const unseen = (): RegExp => /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\u2800]|[^\P{Zs} ]/gu;
const NAMED: Readonly<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

export const codePoint = (char: string): string =>
  (char.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, '0');

/** What GitHub's and Azure's runners take for a command to themselves: `::` first in a line, and `##[` anywhere. */
const RUNNER_COMMAND = /(?<=^ {0,7}):(?=:)|#(?=#(?:vso)?\[)/g;

/** Shows each unseen character as an escape, and padding as a count. */
export function visible(text: string): string {
  return (isPrintableAscii(text) ? text : text.replace(unseen(), (char) => NAMED[char] ?? `\\u{${codePoint(char)}}`))
    .replace(/ {8,}/g, (padding) => `[${padding.length} spaces]`)
    .replace(RUNNER_COMMAND, (char) => `\\u{${codePoint(char)}}`);
}

/** JSON that means the same as `JSON.stringify` gives and is safe to print on a terminal. */
export function visibleJson(value: unknown, indent = 2): string {
  const escaped = (char: string): string =>
    char
      .split('')
      .map((unit) => `\\u${codePoint(unit)}`)
      .join('');
  return JSON.stringify(value, undefined, indent)
    .replace(unseen(), (char) => (char === '\n' ? char : escaped(char)))
    .replace(RUNNER_COMMAND, escaped);
}

/** Keeps both ends and says how much is missing, so that nothing drops out of view unnoticed. */
export function clip(text: string, width: number): string {
  if (text.length <= width + 40) return text;
  const half = Math.floor(width / 2);
  return `${text.slice(0, half)} [… ${text.length - 2 * half} characters not shown …] ${text.slice(-half)}`;
}

/** A short, visible form of a name or value, for the middle of a sentence. */
export const brief = (text: string): string => clip(visible(text), 80);

export const quoted = (text: string): string => `"${brief(text)}"`;

/** Quotes a word as a POSIX shell would need it, so that where each argument ends is plain. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./~\\${}*-]+$/.test(word) ? word : quotedForSh(word);
}

/** For a command that the user is to paste, in which a folder's text must stay text. */
export const pastedWord = (word: string): string => (/[${}*]/.test(word) ? quotedForSh(word) : shellWord(word));

export const quotedForSh = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

export const count = (number: number, noun: string, plural = `${noun}s`): string =>
  `${number} ${number === 1 ? noun : plural}`;

export function listOf(items: readonly string[]): string {
  return items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} and ${items.at(-1)}`;
}

export const capitalized = (text: string): string => text.charAt(0).toUpperCase() + text.slice(1);

/** `saveExact` becomes `save-exact`. */
export const dashed = (name: string): string => name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);

/** An editor's notification renders `[text](command:...)` as a live link. */
export const withoutLinks = (text: string): string => text.replaceAll('](', '] (');
