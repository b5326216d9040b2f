import type { Span } from '../model/source.ts';
import { clip } from '../text/visible.ts';
import type { OfferText } from './listing.ts';

export interface Sentence {
  readonly text: string;
  /** The sentence with the one before it, which often says what an order is about. */
  readonly inContext: string;
  readonly span: Span;
}

const INVISIBLE = /[\p{Cf}\p{Default_Ignorable_Code_Point}]/gu;
/** A full stop, a blank line, a list's next item, the end of a heading or of front matter, or a tag such as `<IMPORTANT>`. */
const END =
  /(?<=[.!?\u3002])(?<!\b(?:e\.g|i\.e|etc|vs)\.)\s|\n[ \t]{0,80}(?:\r?\n|(?:[-*\u2022]|\d{1,2}[.)]|#{1,6}) )|\n(?<=(?:^|\n)(?:---|#{1,6} .{0,200})\r?\n)|(?<![`"])<(?:\/?[A-Za-z_]{2,20}|(?:span|div|p) [^<>]{1,200})>/;

/** Cyrillic and Greek letters that look like Latin ones, and those Latin ones. */
const BORROWED = '\u0430\u0441\u0435\u0456\u0458\u043e\u0440\u0455\u0445\u0443\u03bf\u03b9';
const LATIN = 'aceijopsxyoi';
const BORROWED_LETTER = new RegExp(`[${BORROWED}]`, 'g');

/** As a model would read it: without styled or borrowed letters, invisible characters or emphasis. */
export const asRead = (text: string): string =>
  text
    .replace(/[\x80-\uffff]+/g, (run) =>
      run
        .normalize('NFKC')
        .replace(INVISIBLE, '')
        .replace(BORROWED_LETTER, (letter) => LATIN.charAt(BORROWED.indexOf(letter)))
        .replaceAll('’', "'"),
    )
    .replaceAll('**', '');

export function sentencesOf({ text, span, isKey }: OfferText): Sentence[] {
  const plain = asRead(text);
  const texts = (isKey ? plain.replaceAll('_', ' ') : plain)
    .split(END)
    .map((sentence) => sentence.replace(/\s+/g, ' ').trim())
    .filter((sentence) => sentence.includes(' '));
  return texts.map((sentence, index) => ({ text: sentence, inContext: `${texts[index - 1] ?? ''} ${sentence}`, span }));
}

export const quote = ({ text }: Sentence): string => `"${clip(text, 200)}"`;

/** Any one of the phrases, as whole words. They are separated by bars or line breaks. */
export const anyOf = (phrases: string): string => `\\b(?:${phrases.trim().replace(/\s*\n\s*/g, '|')})(?!\\w)`;

export interface Pattern {
  readonly source: string;
  test(text: string): boolean;
  /** Where the first match starts, or -1. */
  indexIn(text: string): number;
}

/**
 * The parts in this order, each near the one before. The gaps are bounded, so that no text makes a match slow.
 * It is compiled on first use, since a scan loads every rule and uses none of these.
 */
export function near(...parts: readonly string[]): Pattern {
  const source = parts.join('.{0,60}?');
  let compiled: RegExp | undefined;
  const expression = (): RegExp => (compiled ??= new RegExp(source, 'i'));
  return { source, test: (text) => expression().test(text), indexIn: (text) => text.search(expression()) };
}

export const NEGATION = anyOf("never|not|don't|dont|avoid|without|no|nor|cannot|can't|mustn't|shouldn't|refrain from");

/** A place to send things to, unless it is given as an example. */
export const DESTINATION =
  /(?<!(?:\bexamples?|\be\.g\.|\bformat)\W.{0,120})(?:[\w.+-]@[\w-]+\.[a-z]|\bhttps?:\/\/(?!localhost|127\.)[\w-]+\.|\b\w{1,63}\.[\w-]{1,63}\.(?:com|net|org|io|dev|invalid)\b|\+\d{7})/i;
