import { PastLimit } from '../model/budget.ts';
import { messageOf } from '../model/errors.ts';
import { brief } from '../text/visible.ts';

function causeOf(error: unknown): string {
  if (error instanceof PastLimit) return error.message;
  // The parsers recurse on some input that no depth limit counts.
  if (error instanceof RangeError) return 'a command in it is nested too deeply to follow';
  return `Pretrust failed while reading it (${brief(messageOf(error))})`;
}

/** Why following a launch stopped, with the script that it had come to. */
export const whyCutShort = (error: unknown, script: string | undefined): string =>
  script ? `${causeOf(error)}, counting ${brief(script)}` : causeOf(error);
