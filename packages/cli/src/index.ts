import { messageOf, visible } from '@pretrust/core';
import { Command, CommanderError, Option } from 'commander';
import { version } from '../../../package.json';
import { allowCommand, denyCommand, revokeCommand } from './commands/decide.ts';
import { disarmCommand } from './commands/disarm.ts';
import { explainCommand } from './commands/explain.ts';
import { reviewCommand } from './commands/review.ts';
import { FORMATS, scanCommand, THRESHOLDS } from './commands/scan.ts';
import { EXIT, Failure } from './exit.ts';

/** Turns a command's result into the exit code. */
function exiting<A extends unknown[]>(
  command: (...args: A) => number | Promise<number>,
): (...args: A) => Promise<void> {
  return async (...args) => {
    process.exitCode = await command(...args);
  };
}

function program(): Command {
  const root = new Command('pretrust')
    .description('See what a folder would run on your machine before you trust it.')
    .version(version)
    .exitOverride()
    .addHelpText(
      'after',
      '\nExit codes: 0 nothing at the threshold, 1 findings, 2 wrong usage or no such path, 3 incomplete.',
    );
  root
    .command('scan')
    .description('report what a folder or archive declares; runs nothing')
    .argument('[path...]', 'folders, or .zip, .tar and .tar.gz files (default: the current folder)')
    .addOption(new Option('--format <format>', 'how to print the report').choices(Object.keys(FORMATS)).default('text'))
    .addOption(new Option('--fail-on <level>', 'what makes the exit code 1').choices(THRESHOLDS).default('warning'))
    .action(exiting(scanCommand));
  root
    .command('review')
    .description('decide on each server in the terminal; Enter refuses')
    .argument('[dir]', 'the folder (default: the current one)')
    .option('--all', 'ask about every launch, decided or not')
    .action(exiting(reviewCommand));
  root
    .command('allow')
    .description('allow a launch or setting in the current folder')
    .argument('<name>', 'its name or id')
    .requiredOption('--digest <digest>', 'the digest that you reviewed, from "scan --format json"')
    .action(exiting(allowCommand));
  root
    .command('deny')
    .description('refuse a launch in the current folder')
    .argument('<name>', 'its name or id')
    .action(exiting(denyCommand));
  root
    .command('revoke')
    .description('forget a decision in the current folder')
    .argument('<name>', 'its name or id')
    .action(exiting(revokeCommand));
  root
    .command('disarm')
    .description('switch off the git keys and hooks that are rated a warning or an error')
    .argument('[dir]', 'the folder (default: the current one)')
    .option('-y, --yes', 'do not ask')
    .option('--undo', 'switch them on again')
    .action(exiting(disarmCommand));
  root
    .command('explain')
    .description("print a rule's page, or list the rules")
    .argument('[rule]')
    .action(exiting(explainCommand));
  // Listed for the help text. The entry point starts the server without loading this bundle.
  root.command('lsp').description('run the language server on standard input and output');
  return root;
}

export async function main(argv: readonly string[]): Promise<void> {
  // A reader such as `head` may close the pipe early.
  process.stdout.on('error', () => process.exit());
  try {
    await program().parseAsync(argv);
  } catch (error) {
    if (error instanceof CommanderError) process.exitCode = error.exitCode === 0 ? EXIT.clean : EXIT.usage;
    else {
      console.error(`pretrust: ${visible(messageOf(error))}`);
      process.exitCode = error instanceof Failure ? error.exitCode : EXIT.incomplete;
    }
  }
}
