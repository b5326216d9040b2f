// A script often pastes a value that it has fetched into inline code. That can be abused, but is not meant to be run.

import type { Language } from '../../model/launch.ts';
import type { Value } from './values.ts';

const RUNS_TEXT = /eval|exec|system|spawn|popen|Function|vm\b|subprocess|script|iex|invoke-|pickle/i;
const RUNS_ARGUMENTS =
  /\b(eval|exec|source|sudo|doas|env|nohup|nice|time\w*|command|builtin|xargs|setsid|trap|alias|\w*sh|node|npx|python\w*|perl|ruby|php|echo|printf)\b| (-[ce]|\/c) /;
/** A program's name has been written out, and the command has not ended. */
const AMONG_ARGUMENTS = /(^|[;&|(])\s*(?!(do|then|else|if|while|until)\s+$)[a-z][\w-]* [^;&|(`]*$/;
const LONGEST_LINE = 400;

/** Whether the payload stands inside a string, or among a command's arguments, with nothing in sight that would run it. */
export function standsAsData(language: Language, { text, beforePayload = '' }: Value): boolean {
  const line = beforePayload.slice(beforePayload.lastIndexOf('\n') + 1);
  if (line.length > LONGEST_LINE) return false;
  if (language === 'shell') return AMONG_ARGUMENTS.test(line) && !RUNS_ARGUMENTS.test(line);
  return /['"]/.test(line.replace(/'[^']*'|"[^"]*"/g, '')) && !RUNS_TEXT.test(text);
}
