import { Failure, messageOf, type Outcome } from '@pretrust/core/model';
import { visible } from '@pretrust/core/text';
import { CommanderError } from 'commander';
import { EXIT } from './exit.ts';
import { program } from './program.ts';

function outcomeFor(error: unknown): Outcome {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 'clean' : 'usage';
  return error instanceof Failure ? error.outcome : 'incomplete';
}

/** Node says "ENOENT: no such file or directory, open 'a'". */
const inWords = (message: string): string => message.replace(/\bE[A-Z]+: ([^,]+), \w+ '(.*)'$/, '$2: $1');

export async function main(argv: readonly string[]): Promise<void> {
  // The command always finishes its work. A reader such as `head` may close the pipe early, which is no failure.
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE') return;
    console.error(`pretrust: the output could not be written (${message})`);
    process.once('exit', () => (process.exitCode = EXIT.incomplete));
  });
  try {
    await program().parseAsync(argv);
  } catch (error) {
    // Commander has printed its own.
    if (!(error instanceof CommanderError)) console.error(`pretrust: ${visible(inWords(messageOf(error)))}`);
    process.exitCode = EXIT[outcomeFor(error)];
  }
}
