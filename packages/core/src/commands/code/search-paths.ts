// Variables by which a program tells its children where to find code.
import { literal, optionsOf, withText } from '../process/effects.ts';
import { searchPath } from '../process/environment.ts';
import { isUsersOwn } from '../process/paths.ts';
import type { Process } from '../process/process.ts';
import type { Thing } from './things.ts';

const SEARCHED = /^((PYTHON|NODE_|CLASS|LD_LIBRARY_)?PATH|PERL5LIB|RUBYLIB)$/;
const LOADED = /^(NODE_OPTIONS|BASH_ENV|PYTHONSTARTUP|LD_PRELOAD|RUBYOPT|PERL5OPT)$/;

/** An environment is passed around too freely to tell which child gets it, so giving such a key a value is the load. */
export function mayBeVariable(key: string, value: Thing, at: () => Process): void {
  const process = LOADED.test(key) || SEARCHED.test(key) ? at() : undefined;
  if (!process?.trace.binding) return;
  if (LOADED.test(key)) process.set(key, value);
  for (const option of SEARCHED.test(key) ? optionsOf(value) : [])
    for (const text of searchPath(option.text)) {
      const entry = text.includes('$') ? { ...option, text } : literal(text);
      if (text !== '' && !isUsersOwn(entry) && !text.includes(key))
        process.mayRun(withText(entry, (path) => `${path}/*`));
    }
}
