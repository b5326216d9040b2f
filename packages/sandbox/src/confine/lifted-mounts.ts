// The kernel lifts a mount when its path is removed or replaced from outside, as `git stash -u` or a checkout does.

import fs from 'node:fs';
import { orUndefined, Watcher } from '@pretrust/system';
import type { Mount } from './mounts.ts';

/** A new file can be given the number of the one that has just gone. */
function identityOf(file: string): string {
  const stat = orUndefined(() => fs.lstatSync(file));
  return `${stat?.ino} ${stat?.birthtimeMs}`;
}

/** Calls back with a read-only path that has become writable. Gives the function that ends the watch. */
export function watchForLifted(mounts: readonly Mount[], onLifted: (file: string) => void): () => void {
  const writable = mounts.flatMap(([file, isWritable, source]) => (isWritable && !source ? `${file}/` : []));
  const files = mounts.flatMap(([file, isWritable]) =>
    !isWritable && writable.some((top) => file.startsWith(top)) ? file : [],
  );
  const identities = files.map(identityOf);
  const watcher = new Watcher(() => {
    const lifted = files.find((file, index) => identityOf(file) !== identities[index]);
    if (lifted) onLifted(lifted);
  });
  watcher.watch(files, Date.now());
  return () => watcher.dispose();
}
