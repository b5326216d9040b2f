// A server as a child process, and the end of it and of all that it started.

import { Writable } from 'node:stream';
import { setTimeout as sleep } from 'node:timers/promises';
import { brief } from '@pretrust/core/text';
import { orUndefined } from '@pretrust/system';
import spawn from 'cross-spawn';
import { isBanner, type Listener, messagesIn, ProtocolFault, readLines, type Transport } from './messages.ts';

export interface Program {
  readonly argv: readonly string[];
  readonly cwd: string;
  readonly env: NodeJS.ProcessEnv;
  /** Written to file descriptor 3, for what must not be seen in the list of processes. */
  readonly privateInput?: string | undefined;
  /** For when it has ended. */
  readonly release?: () => Promise<void>;
}

export interface RunningServer extends Transport {
  /** What is written here waits in memory until the server reads it. */
  readonly input: Writable | null;
  /** While its output is not read, the server's own writes stall. */
  setReading(isReading: boolean): void;
}

/** Two of these fit in the two seconds after which the official clients signal the relay itself. */
const GRACE_MS = 900;
const STDERR_TAIL = 2000;

/** With `keep`, the end of the server's standard error is kept for the message about its exit. */
export function startServer(program: Program, stderr: 'inherit' | 'keep', listener: Listener): RunningServer {
  const { argv, cwd, env, privateInput } = program;
  const [command = '', ...args] = argv;
  const isWindows = process.platform === 'win32';
  const child = spawn(command, args, {
    cwd,
    env,
    stdio: ['pipe', 'pipe', stderr === 'keep' ? 'pipe' : stderr, privateInput === undefined ? 'ignore' : 'pipe'],
    // In a process group of its own, one signal reaches whatever it starts.
    detached: !isWindows,
    windowsHide: true,
  });
  const { pid, stdin, stdout } = child;
  const signal = (name: NodeJS.Signals): void => {
    if (pid === undefined) return;
    if (isWindows) spawn.sync(`${process.env.SystemRoot}\\System32\\taskkill.exe`, ['/pid', String(pid), '/t', '/f']);
    else orUndefined(() => process.kill(-pid, name));
  };
  const killAll = (): void => signal('SIGKILL');
  process.on('exit', killAll);

  const side = child.stdio[3];
  if (side instanceof Writable) side.on('error', () => undefined).end(privateInput);
  // A server that has gone shows in its exit.
  stdin?.on('error', () => undefined);
  let tail = '';
  child.stderr?.on('data', (chunk: Buffer) => {
    tail = (tail + chunk.toString()).slice(-STDERR_TAIL);
  });
  const onLine = (line: string): void => {
    try {
      for (const received of messagesIn(line)) listener.received(received);
    } catch (error) {
      if (isBanner(line)) listener.printed(line);
      else stdout?.destroy(error instanceof Error ? error : undefined);
    }
  };
  if (stdout) readLines(stdout, onLine, (fault) => listener.failed(fault));

  let hasExited = false;
  const drained = new Promise((resolve) => child.on('close', resolve));
  const gone = new Promise<void>((resolve) => {
    child.on('error', ({ code }: NodeJS.ErrnoException) => {
      listener.failed(
        new ProtocolFault(
          `could not be started: ${brief(command)} (${code === 'ENOENT' ? 'it is not installed, or not on PATH' : code})`,
        ),
      );
      resolve();
    });
    child.on('exit', async (code, killedBy) => {
      // Its last answers may still be in the pipe, which is closed in a moment.
      hasExited = true;
      stdout?.resume();
      killAll();
      process.off('exit', killAll);
      await Promise.race([drained, sleep(GRACE_MS, undefined, { ref: false })]);
      // A line that was cut could start inside a secret.
      const lastWords = tail.length < STDERR_TAIL ? tail : tail.replace(/^.*/, '');
      listener.failed(
        new ProtocolFault(killedBy ? `was ended by ${killedBy}` : `exited with code ${code}`, lastWords.trim()),
      );
      for (const stream of child.stdio) stream?.destroy();
      resolve();
    });
  }).then(program.release);

  return {
    input: stdin,
    setReading: (isReading) => void (isReading || hasExited ? stdout?.resume() : stdout?.pause()),
    send: (line) => void stdin?.write(`${line}\n`),
    async close() {
      stdin?.end();
      const timers = [setTimeout(signal, GRACE_MS, 'SIGTERM'), setTimeout(killAll, 2 * GRACE_MS)];
      await gone;
      timers.forEach(clearTimeout);
    },
  };
}
