// The files that hold an agent repeat the credentials in its configs. Those stay only while a session needs them.

import fs from 'node:fs';
import path from 'node:path';
import { mask } from '@pretrust/core/text';
import { orUndefined, readText } from '@pretrust/system';
import { put } from './mirror.ts';

/** Counts this process among the folder's sessions. The function that it gives says whether that was the last one. */
export function joinSessions(directory: string): () => boolean {
  const running = path.join(directory, 'running');
  put(path.join(running, String(process.pid)), '');
  return () => {
    const isOver = (pid: string): boolean =>
      Number(pid) === process.pid || !orUndefined(() => process.kill(Number(pid), 0));
    const pids = fs.readdirSync(running);
    const over = pids.filter(isOver);
    for (const pid of over) fs.rmSync(path.join(running, pid), { force: true });
    return over.length === pids.length;
  };
}

/** An agent that has gone on in the background still reads its deny rules there, so the files themselves stay. */
export function maskIn(files: readonly string[], secrets: readonly string[]): void {
  for (const file of files) {
    const text = readText(file);
    if (text !== undefined) put(file, mask(text, secrets));
  }
}
