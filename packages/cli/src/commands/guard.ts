import os from 'node:os';
import path from 'node:path';
import { clientsFor, findExecutable, type GuardResult, guard } from '@pretrust/core';
import { isLockedByPolicy, type Outcome, unique } from '@pretrust/core/model';
import { commandLine, headline } from '@pretrust/core/present';
import { brief, quoted, shellWord, visible } from '@pretrust/core/text';
import { type Context, openFolder } from '@pretrust/system';
import spawn from 'cross-spawn';

/** The exit codes that shells use. */
const NOT_FOUND = 127;
const NOT_EXECUTABLE = 126;
const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR2'] as const;

function refusal(command: string, { notAllowed, incomplete }: GuardResult): string[] {
  const from = (directory: string, file = '.'): string =>
    visible(path.relative('.', path.resolve(directory, file)) || '.');
  const reviewable = notAllowed.filter(({ subject }) => 'resolved' in subject && !isLockedByPolicy(subject));
  return [
    `pretrust: ${brief(command)} was not started.`,
    ...notAllowed.flatMap(({ directory, subject, why }) => {
      const where = `in ${from(directory, subject.file)}:${subject.line}: ${why}`;
      if ('resolved' in subject) return [`  ${headline(subject)} ${where}`, `    ${commandLine(subject.resolved)}`];
      const there = from(directory) === '.' ? '' : `cd ${shellWord(from(directory))} && `;
      const allow = `pretrust allow ${visible(shellWord(subject.name))} --digest ${subject.digest}`;
      return [
        `  setting ${quoted(subject.name)} ${where}`,
        ...(isLockedByPolicy(subject) ? [] : [`    To allow it: ${there}${allow}`]),
      ];
    }),
    ...incomplete.flatMap(({ root, findings }) =>
      findings
        .filter(({ rule }) => rule === 'unreadable')
        .map(({ file, message }) => `  ${from(root, file)}: ${message}`),
    ),
    ...unique(reviewable.map(({ directory }) => directory)).map(
      (directory) => `To decide: pretrust review --all ${shellWord(from(directory))}`,
    ),
  ];
}

function notStarted(program: string, code: string | undefined): number {
  console.error(`pretrust: ${visible(program)} could not be started (${code})`);
  return code === 'ENOENT' ? NOT_FOUND : NOT_EXECUTABLE;
}

/** Hands over the terminal, and ends the way the program does. */
function handOver(program: string, args: readonly string[]): Promise<Outcome | number> {
  // npm's `.cmd` files call `node` by name, and Windows would take the folder's.
  const env = process.platform === 'win32' ? { ...process.env, NoDefaultCurrentDirectoryInExePath: '1' } : process.env;
  const child = spawn(program, args, { stdio: 'inherit', env });
  for (const signal of process.platform === 'win32' ? (['SIGINT'] as const) : SIGNALS) {
    // A terminal sends these two to the program itself, and a second Ctrl+C means "quit" to most agents.
    const fromTerminal = process.stdin.isTTY && (signal === 'SIGINT' || signal === 'SIGQUIT');
    process.on(signal, () => fromTerminal || child.kill(signal));
  }
  return new Promise((resolve) => {
    child.on('error', ({ code }: NodeJS.ErrnoException) => resolve(notStarted(program, code)));
    child.on('exit', (code, signal) => {
      if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
      resolve(code ?? 128 + (signal ? os.constants.signals[signal] : 0));
    });
  });
}

export async function guardCommand(
  context: Context,
  command: string,
  args: readonly string[],
): Promise<Outcome | number> {
  const folder = openFolder(context, '.');
  const isPath = /[\\/]/.test(command);
  // A program in the folder is no known client, whatever it is called.
  const executable = findExecutable(folder, command, isPath ? folder.root : context.host.home);
  const isInFolder = executable && folder.owns(executable) && folder.root !== context.host.home;
  const result = guard(folder, clientsFor(isInFolder ? '' : command), context.snapshot);
  if (result.notAllowed.length + result.incomplete.length === 0) {
    if (process.platform !== 'win32') return handOver(command, args);
    // Given a bare name, Windows would look for it in the folder first.
    return executable || isPath ? handOver(executable ?? command, args) : notStarted(command, 'ENOENT');
  }
  const help = context.snapshot.policies.flatMap(({ helpUrl }) => (helpUrl ? `Help: ${visible(helpUrl)}` : []));
  console.error([...refusal(command, result), ...help].join('\n'));
  return result.incomplete.length > 0 ? 'incomplete' : 'findings';
}
