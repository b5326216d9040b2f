import os from 'node:os';
import path from 'node:path';
import {
  brief,
  clientsFor,
  commandLine,
  findExecutable,
  guard,
  headline,
  isLocked,
  quoted,
  shellWord,
  unique,
  type Verdict,
  visible,
} from '@pretrust/core';
import spawn from 'cross-spawn';
import { givenPolicy, openFolder, openStore } from '../context.ts';
import { EXIT, Failure } from '../exit.ts';

/** As shells have them. */
const NOT_FOUND = 127;
const NOT_EXECUTABLE = 126;
const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR2'] as const;

function refusal(command: string, { objections, incomplete }: Verdict): string[] {
  const from = (directory: string, file = '.'): string =>
    visible(path.relative('.', path.resolve(directory, file)) || '.');
  const reviewable = objections.filter(({ subject }) => 'resolved' in subject && !isLocked(subject));
  return [
    `pretrust: ${brief(command)} was not started.`,
    ...objections.flatMap(({ directory, subject, why }) => {
      const where = `in ${from(directory, subject.file)}:${subject.line}: ${why}`;
      if ('resolved' in subject) return [`  ${headline(subject)} ${where}`, `    ${commandLine(subject.resolved)}`];
      const there = from(directory) === '.' ? '' : `cd ${shellWord(from(directory))} && `;
      const allow = `pretrust allow ${visible(shellWord(subject.name))} --digest ${subject.digest}`;
      return [
        `  setting ${quoted(subject.name)} ${where}`,
        ...(isLocked(subject) ? [] : [`    To allow it: ${there}${allow}`]),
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

/** Hands over the terminal, and ends the way the program does. */
function handOver(program: string, args: readonly string[]): Promise<number> {
  const child = spawn(program, args, { stdio: 'inherit' });
  for (const signal of process.platform === 'win32' ? (['SIGINT'] as const) : SIGNALS) {
    // A terminal sends these two to the program itself, and a second Ctrl+C means "quit" to most agents.
    const fromTerminal = process.stdin.isTTY && (signal === 'SIGINT' || signal === 'SIGQUIT');
    process.on(signal, () => fromTerminal || child.kill(signal));
  }
  return new Promise((resolve, reject) => {
    child.on('error', (error: NodeJS.ErrnoException) =>
      reject(
        new Failure(
          `${program} could not be started (${error.code})`,
          error.code === 'ENOENT' ? NOT_FOUND : NOT_EXECUTABLE,
        ),
      ),
    );
    child.on('exit', (code, signal) => {
      if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
      resolve(code ?? 128 + (signal ? os.constants.signals[signal] : 0));
    });
  });
}

export async function guardCommand(
  command: string,
  args: readonly string[],
  { policy }: { policy?: string },
): Promise<number> {
  const folder = openFolder('.');
  // A program in the folder is no known client, whatever it is called.
  const executable = findExecutable(folder, command, /[\\/]/.test(command) ? folder.root : os.homedir());
  const authority = openStore().authority(...givenPolicy(policy));
  const verdict = guard(
    folder,
    clientsFor(executable && folder.owns(executable) && folder.root !== os.homedir() ? '' : command),
    authority,
  );
  // Windows would look for the name in the folder first.
  if (verdict.objections.length + verdict.incomplete.length === 0)
    return handOver((process.platform === 'win32' && executable) || command, args);
  const help = authority.policies?.flatMap(({ helpUrl }) => (helpUrl ? `Help: ${visible(helpUrl)}` : [])) ?? [];
  console.error([...refusal(command, verdict), ...help].join('\n'));
  return verdict.incomplete.length > 0 ? EXIT.incomplete : EXIT.findings;
}
