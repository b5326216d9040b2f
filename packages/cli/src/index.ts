import { messageOf, visible } from '@pretrust/core';
import { CannotAllow } from '@pretrust/system';
import { CommanderError } from 'commander';
import { EXIT, Failure } from './exit.ts';
import { program } from './program.ts';

function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.clean : EXIT.usage;
  if (error instanceof Failure) return error.exitCode;
  return error instanceof CannotAllow ? EXIT.findings : EXIT.incomplete;
}

export async function main(argv: readonly string[]): Promise<void> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', () => process.exit());
  try {
    await program().parseAsync(argv);
  } catch (error) {
    // Commander has printed its own.
    if (!(error instanceof CommanderError)) console.error(`pretrust: ${visible(messageOf(error))}`);
    process.exitCode = exitCodeFor(error);
  }
}
