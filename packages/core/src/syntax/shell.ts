// The parser builds a script's whole tree before any step is counted, so it is given no more than can be afforded.

import { type ParsedScript, parse } from 'unbash';
import { LIMITS } from '../model/limits.ts';
import { Source } from '../model/source.ts';

interface ParsablePart {
  readonly text: string;
  /** The limit at which the text was cut. */
  readonly excess?: string;
}

const WORD = /\$\(|[^\s;&|()<>$`]+|[;&|()<>$`]/g;
/** Nothing shorter costs much, whatever it holds. */
const SHORT = 2000;

function parsablePart(text: string): ParsablePart {
  if (text.length < SHORT) return { text };
  let words = 0;
  // The parser reads the inside of a substitution again for each one around it.
  let depth = 0;
  const open: boolean[] = [];
  for (const { 0: word, index } of text.matchAll(WORD)) {
    if (word.endsWith('(')) open.push(word === '$(');
    if (word === '$(') depth++;
    if (word === ')' && open.pop()) depth--;
    if (++words > LIMITS.shellWords)
      return { text: text.slice(0, index), excess: `a script is longer than the limit of ${LIMITS.shellWords} words` };
    if (depth > LIMITS.depth)
      return {
        text: text.slice(0, index),
        excess: `a script is nested deeper than the limit of ${LIMITS.depth} levels`,
      };
  }
  return { text };
}

const parsed = new WeakMap<Source, Map<string, { script: ParsedScript; excess: string | undefined }>>();

/** A file is parsed once for each reading of it. `excess` is the limit at which the text was cut. */
export function parseShell(whole: string, source?: Source): { script: ParsedScript; excess: string | undefined } {
  const readings = (source && parsed.get(source)) ?? new Map();
  if (source) parsed.set(source, readings);
  if (!readings.has(whole)) {
    // Shells drop NUL bytes.
    const { text, excess } = parsablePart(whole.replaceAll('\0', ''));
    readings.set(whole, { script: parse(text), excess });
  }
  return readings.get(whole);
}

/** Git's shell for Windows drops the carriage returns, and a checkout may. Both readings count, with the same offsets. */
export const shellReadings = (text: string): string[] =>
  text.includes('\r\n') ? [text.replaceAll('\\\r\n', ' \\\n').replaceAll('\r\n', '\n\n'), text] : [text];
