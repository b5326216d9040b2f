import { CommanderError } from 'commander';
import { EXIT, exitWith, fail } from './exit.ts';
import { program } from './program.ts';

export async function main(args: readonly string[]): Promise<void> {
  // The command always finishes its work. A reader such as `head` may close the pipe early, which is no failure.
  process.stdout.on('error', ({ code, message }: NodeJS.ErrnoException) => {
    if (code === 'EPIPE') return;
    console.error(`pretrust: the output could not be written (${message})`);
    process.once('exit', () => (process.exitCode = EXIT.incomplete));
  });
  try {
    await program().parseAsync(args, { from: 'user' });
  } catch (error) {
    // Commander has printed its own.
    if (error instanceof CommanderError) exitWith(error.exitCode === 0 ? 'clean' : 'usage');
    else fail(error);
  }
}
