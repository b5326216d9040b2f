// The thread in which the gate checks the allowed servers. Hashing a large project would stall every other extension.
import { parentPort } from 'node:worker_threads';
import { allowedServers, type Scope } from '@pretrust/enforcement';
import { openContext } from '@pretrust/system';

parentPort?.on('message', (scope: Pick<Scope, 'root' | 'only'>) =>
  parentPort?.postMessage(allowedServers(openContext(), scope)),
);
