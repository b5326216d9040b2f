import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import type { AllowedServers, Scope } from '@pretrust/enforcement';

/** Asks the worker in `file` about one folder at a time. It is started on first use, and again after a failure. */
export function checkThread(file: string): (scope: Scope) => Promise<AllowedServers> {
  let worker: Worker | undefined;
  let last: Promise<unknown> = Promise.resolve();
  const ask = async ({ root, only }: Scope): Promise<AllowedServers> => {
    worker ??= new Worker(file, { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 4 } }).once(
      'error',
      () => (worker = undefined),
    );
    worker.unref();
    worker.postMessage({ root, only });
    const [answer] = await once(worker, 'message');
    return answer;
  };
  return (scope) => {
    const answer = last.then(() => ask(scope));
    last = answer.catch(() => undefined);
    return answer;
  };
}
