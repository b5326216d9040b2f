import { type ChildProcess, fork } from 'node:child_process';
import path from 'node:path';
import type { AllowedServers, Scope } from '@pretrust/enforcement';

export type CheckRequest = Scope;
export type CheckAnswer = AllowedServers | { readonly failure: string };

/** The rounds that one decision or one save causes follow each other closely. */
const IDLE_MS = 10_000;

const start = (file: string): ChildProcess =>
  fork(file, {
    // By default it could start in the folder that it is to judge.
    cwd: path.dirname(file),
    // In a desktop editor, Node is the editor's own program.
    env: { ...process.env, ELECTRON_RUN_AS_NODE: '1' },
    execArgv: ['--max-semi-space-size=2'],
    serialization: 'advanced',
    stdio: 'ignore',
  });

/** Asks the program in `file` about one folder at a time. It is started when it is needed, and ends when it is idle. */
export function checkProcess(file: string): (scope: Scope) => Promise<AllowedServers> {
  let running: ChildProcess | undefined;
  let idle: NodeJS.Timeout | undefined;
  let last: Promise<unknown> = Promise.resolve();
  const ask = async (scope: Scope): Promise<AllowedServers> => {
    clearTimeout(idle);
    if (!running?.connected) running = start(file);
    const child = running;
    const answer = await new Promise<CheckAnswer>((resolve) => {
      const fail = (): void => resolve({ failure: 'The check of the allowed servers ended without an answer.' });
      for (const event of ['message', 'error', 'exit']) child.removeAllListeners(event);
      child.on('message', resolve).on('error', fail).on('exit', fail).send(scope);
    });
    idle = setTimeout(() => child.connected && child.disconnect(), IDLE_MS).unref();
    if ('failure' in answer) throw new Error(answer.failure);
    return answer;
  };
  return (scope) => {
    const answer = last.then(() => ask(scope));
    last = answer.catch(() => undefined);
    return answer;
  };
}
