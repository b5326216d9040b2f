// Runs a confined command with the terminal, the signals and the exit code that it would have outside.

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import type { Duplex } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import { isatty } from 'node:tty';
import type { Folder } from '@pretrust/core/model';
import { quotedForSh } from '@pretrust/core/text';
import { exitCodeOf, orUndefined } from '@pretrust/system';
import { isInBackground, statusOf, withoutTerminal } from './background.ts';
import { watchForLifted } from './lifted-mounts.ts';
import { cannotConfine } from './programs.ts';
import { type Confinement, confine } from './runtime.ts';

const SIGNALS = ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP', 'SIGUSR2', 'SIGWINCH'] as const;
const SCRIPT = '/usr/bin/script';

/** Bubblewrap takes the controlling terminal away, or a command could type into the user's shell. `script` gives it a new one. */
function withOwnTerminal(plan: Confinement): Confinement {
  if (process.platform !== 'linux' || ![0, 1, 2].every((each) => isatty(each)) || !fs.existsSync(SCRIPT)) return plan;
  const line = `SHELL=${quotedForSh(plan.env.SHELL ?? '')} exec ${plan.argv.map(quotedForSh).join(' ')}`;
  return { ...plan, argv: ['/usr/bin/env', 'SHELL=/bin/sh', SCRIPT, '-qefc', line, '/dev/null'] };
}

/** The first process from this one down that has a terminal, which is the command that `script` has started. */
function firstWithTerminal(pid: string): string | undefined {
  if (statusOf(pid).terminal !== '0') return pid;
  const children = fs.readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];
  return children.map((child) => orUndefined(() => firstWithTerminal(child))).find(Boolean);
}

/** From now on a signal does not end this process, which has placeholders to remove. The function gives the first that came. */
export function heldInterruption(): () => NodeJS.Signals | undefined {
  let first: NodeJS.Signals | undefined;
  for (const signal of ['SIGINT', 'SIGQUIT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(signal, () => (first ??= signal));
  return () => first;
}

export async function runAttached(
  here: Folder,
  plan: Confinement & { readonly scratch: string },
  interruption: () => NodeJS.Signals | undefined,
): Promise<{ code: number; deniedHosts: ReadonlySet<string>; lifted: string | undefined }> {
  const isLinux = process.platform === 'linux';
  const isCutOff = isInBackground();
  const attached = isCutOff ? plan : withOwnTerminal(plan);
  const streams = isCutOff ? withoutTerminal(plan.scratch) : undefined;
  const confined = await confine(here, attached, ['--json-status-fd 4']);
  // A signal is heard only in a later turn.
  await setImmediate();
  const early = interruption();
  if (early) {
    await confined.release();
    return { code: exitCodeOf(early), deniedHosts: confined.deniedHosts, lifted: undefined };
  }
  const [program = '', ...args] = confined.argv;
  // Apart from the terminal's process group, since any signal would end bubblewrap before the command had seen it.
  const child = spawn(program, args, {
    cwd: confined.cwd,
    env: confined.env,
    stdio: isLinux ? [...(streams?.stdio ?? [0, 1, 2]), 'pipe', 'pipe'] : 'inherit',
    detached: isLinux,
  });
  const [input, output] = child.stdio.slice(3) as Duplex[];
  let status = '';
  const waiting: NodeJS.Signals[] = [];
  input?.on('error', () => undefined).end(confined.privateInput);
  output?.on('data', (chunk: Buffer) => {
    status += chunk.toString();
    for (const signal of waiting.splice(0)) forward(signal);
  });
  const forward = (received: NodeJS.Signals): void => {
    const leader = /"child-pid": (\d+)/.exec(status)?.[1];
    // `script` would kill the command two seconds after a signal, and lose its exit code.
    const own = leader && attached !== plan && received !== 'SIGWINCH' && orUndefined(() => firstWithTerminal(leader));
    if (own && orUndefined(() => process.kill(-Number(own), received))) return;
    // It does not end on a hang-up, so a command that it is about to start would outlive its terminal.
    const signal = received === 'SIGHUP' && attached !== plan ? 'SIGTERM' : received;
    // Ended while it sets up, bubblewrap would leave its own child waiting for ever.
    if (isLinux && !leader) {
      waiting.push(received);
      return;
    }
    if (leader && orUndefined(() => process.kill(-Number(leader), signal))) return;
    const isFromTerminal = !isLinux && isatty(0) && ['SIGINT', 'SIGQUIT'].includes(signal);
    if (isFromTerminal || signal === 'SIGWINCH') return;
    child.kill(signal);
    if (leader) orUndefined(() => process.kill(Number(leader), 'SIGKILL'));
  };
  // Stopped, this process would give the terminal back to a shell while the command could still read from it.
  const stay = (): void => undefined;
  for (const signal of SIGNALS) process.on(signal, forward);
  if (isLinux) process.on('SIGTSTP', stay);
  let lifted: string | undefined;
  // macOS protects by path.
  const endWatch = watchForLifted(isLinux ? plan.mounts : [], (file) => {
    lifted = file;
    child.kill('SIGKILL');
  });
  try {
    const [code, signal] = (await once(child, 'close')) as [number | null, NodeJS.Signals];
    if (isLinux && code !== null && !status.includes('"exit-code"'))
      throw cannotConfine('bubblewrap failed, as it says above');
    return { code: code ?? exitCodeOf(signal), deniedHosts: confined.deniedHosts, lifted };
  } finally {
    endWatch();
    await streams?.drain();
    await confined.release();
  }
}
