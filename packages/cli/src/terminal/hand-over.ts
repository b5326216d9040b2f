import { isatty } from 'node:tty';
import { messageOf, type Outcome } from '@pretrust/core/model';
import { visible } from '@pretrust/core/text';
import { exitCodeOf } from '@pretrust/system';
import spawn from 'cross-spawn';
import { outliveTerminal } from './hang-up.ts';

/** The exit codes that shells use. */
const NOT_FOUND = 127;
const NOT_EXECUTABLE = 126;
const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR2'] as const;

export function notStarted(program: string, code: string | undefined): number {
  const cause = { ENOENT: 'it is not installed, or not on PATH', EACCES: 'you may not run it' }[code ?? ''] ?? code;
  console.error(`pretrust: ${visible(program)} could not be started: ${cause}`);
  return code === 'ENOENT' ? NOT_FOUND : NOT_EXECUTABLE;
}

/** Hands over the terminal, and ends the way the program does. */
export function handOver(program: string, args: readonly string[], afterwards?: () => void): Promise<Outcome | number> {
  // npm's `.cmd` files call `node` by name, and Windows would take the folder's.
  const env = process.platform === 'win32' ? { ...process.env, NoDefaultCurrentDirectoryInExePath: '1' } : process.env;
  // The editor's shims set this for Pretrust alone.
  if (process.versions.electron) delete env.ELECTRON_RUN_AS_NODE;
  outliveTerminal();
  const child = spawn(program, args, { stdio: 'inherit', env });
  for (const signal of process.platform === 'win32' ? (['SIGINT'] as const) : SIGNALS) {
    // A terminal sends these two to the program itself, and a second Ctrl+C means "quit" to most agents.
    const fromTerminal = isatty(0) && (signal === 'SIGINT' || signal === 'SIGQUIT');
    process.on(signal, () => fromTerminal || child.kill(signal));
  }
  return new Promise((resolve) => {
    child.on('error', ({ code }: NodeJS.ErrnoException) => resolve(notStarted(program, code)));
    child.on('exit', (code, signal) => {
      try {
        afterwards?.();
      } catch (error) {
        console.error(
          `pretrust: what the agent saved in its copy of your settings may be missing from your own (${visible(messageOf(error))})`,
        );
      }
      if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
      resolve(code ?? (signal ? exitCodeOf(signal) : 128));
    });
  });
}
