// The runtime starts socat, looks for its socket twice at once, and then sleeps for 100 ms. socat needs about 3.

import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import fs from 'node:fs';

const MOST_MS = 50;

/** Holds the second look back until the socket is in `scratch`. If this fails, the start is only slower. */
export async function withoutSleep(scratch: string, initialize: () => Promise<void>): Promise<void> {
  const isReady = (): boolean => fs.readdirSync(scratch).some((name) => name.startsWith('claude-http-'));
  const onSpawn = (): void =>
    queueMicrotask(() => {
      const pause = new Int32Array(new SharedArrayBuffer(4));
      for (let waited = 0; waited < MOST_MS && !isReady(); waited++) Atomics.wait(pause, 0, 0, 1);
    });
  subscribe('child_process', onSpawn);
  try {
    await initialize();
  } finally {
    unsubscribe('child_process', onSpawn);
  }
}
