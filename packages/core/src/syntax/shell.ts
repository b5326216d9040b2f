// The parser builds a script's whole tree before any step is counted, so it is given no more than can be afforded.

import { type ParsedScript, parse } from 'unbash';
import { LIMITS } from '../model/limits.ts';
import { memoizeFor } from '../model/memoize.ts';
import { Source } from '../model/source.ts';

const WORD = /\$\(|[^\s;&|()<>$`]+|[;&|()<>$`]/g;
/** Nothing shorter costs much, whatever it holds. */
const SHORT = 2000;

/** Stands between the words of an expansion or the items of an array, which may hold spaces themselves. */
export const BREAK = '\x1f';
export const spaced = (text: string): string => text.replaceAll(BREAK, ' ');

function limitPassed(words: number, depth: number): string | undefined {
  if (words > LIMITS.shellWords) return `a script is longer than the limit of ${LIMITS.shellWords} words`;
  return depth > LIMITS.depth ? `a script is nested deeper than the limit of ${LIMITS.depth} levels` : undefined;
}

function parsablePart(text: string): { text: string; excess?: string } {
  if (text.length < SHORT) return { text };
  let words = 0;
  // The parser reads the inside of a substitution again for each one around it.
  let depth = 0;
  const open: boolean[] = [];
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (word.endsWith('(')) open.push(word === '$(');
    if (word === '$(') depth++;
    if (word === ')' && open.pop()) depth--;
    const excess = limitPassed(++words, depth);
    if (excess) return { text: text.slice(0, index), excess };
  }
  return { text };
}

function parseAnew(whole: string): { script: ParsedScript; excess: string | undefined } {
  // Shells drop NUL bytes.
  const { text, excess } = parsablePart(whole.replaceAll('\0', ''));
  return { script: parse(text), excess };
}

const parseOnce = memoizeFor((_source: Source, reading) => parseAnew(reading));

/** A file is parsed once for each reading of it. `excess` is the limit at which the text was cut. */
export const parseShell = (whole: string, source?: Source) => (source ? parseOnce(source, whole) : parseAnew(whole));

/** Git's shell for Windows drops the carriage returns, and a checkout may. Both readings count, with the same offsets. */
export const shellReadings = (text: string): string[] =>
  text.includes('\r\n') ? [text.replaceAll('\\\r\n', ' \\\n').replaceAll('\r\n', '\n\n'), text] : [text];
