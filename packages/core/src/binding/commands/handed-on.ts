// A helper that logs or retries a command runs one that is computed. That command is among what its callers hand on.

import type { Site } from '../site/site.ts';
import { startsCode } from './command.ts';

const PROGRAM = /^[a-z][\w-]{1,30}$/;
const FIRES_HOOKS = /^(commit|push|pull|merge|rebase|checkout|switch|am)$/;

/** A command may be one text, or a row of arguments. A program's strings are in no order. */
export function bindHandedOn(outer: Site, texts: readonly string[], kind: 'arguments' | 'strings'): void {
  const site = outer.with({ isGuess: true, config: undefined });
  const start = kind === 'arguments' ? texts.findIndex((text) => PROGRAM.test(text)) : -1;
  if (start >= 0) site.follow('command', ['a wrapper', ...texts.slice(start)]);
  for (const text of start < 0 ? texts : texts.slice(0, start)) {
    const [program = '', argument] = text.split(' ', 2);
    if (FIRES_HOOKS.test(text) && texts.includes('git')) site.follow('command', ['git', text]);
    if (argument === undefined || !PROGRAM.test(program)) continue;
    // Most such texts are messages.
    if (startsCode(program)) site.follow('code', text, { language: 'shell' });
    else site.with({ config: 'runs' }).follow('tool', program);
  }
}
