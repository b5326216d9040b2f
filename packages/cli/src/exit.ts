import { Failure, messageOf, type Outcome } from '@pretrust/core/model';
import { visible } from '@pretrust/core/text';

export const EXIT: Record<Outcome, number> = { clean: 0, findings: 1, usage: 2, incomplete: 3 };

/** A number is the code of a program that the command ran. */
export function exitWith(result: Outcome | number): void {
  process.exitCode = typeof result === 'number' ? result : EXIT[result];
}

export function fail(error: unknown): void {
  // Node says "ENOENT: no such file or directory, open 'a'".
  console.error(`pretrust: ${visible(messageOf(error).replace(/\bE[A-Z]+: ([^,]+), \w+ '(.*)'$/, '$2: $1'))}`);
  exitWith(error instanceof Failure ? error.outcome : 'incomplete');
}
