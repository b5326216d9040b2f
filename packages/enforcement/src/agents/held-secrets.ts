// The files that hold an agent repeat the credentials in its configs. Those stay only while a session needs them.

import fs from 'node:fs';
import path from 'node:path';
import { maskAll } from '@pretrust/core/text';
import { isRunning, readText } from '@pretrust/system';
import { put } from './mirror.ts';

/** Counts this process among the folder's sessions. The function that it gives says whether that was the last one. */
export function joinSessions(directory: string): () => boolean {
  const running = path.join(directory, 'running');
  put(path.join(running, String(process.pid)), '');
  return () => {
    const isOver = (pid: string): boolean => Number(pid) === process.pid || !isRunning(Number(pid));
    const pids = fs.readdirSync(running);
    const over = pids.filter(isOver);
    for (const pid of over) fs.rmSync(path.join(running, pid), { force: true });
    return over.length === pids.length;
  };
}

/**
 * An agent that has gone on in the background still reads its deny rules there, so the files themselves stay. No link is
 * followed, since those lead to the user's own files.
 */
export function maskUnder(directory: string, known: readonly string[], kept: string): void {
  for (const entry of fs.readdirSync(directory, { withFileTypes: true })) {
    const file = path.join(directory, entry.name);
    if (entry.isDirectory()) maskUnder(file, known, kept);
    const text = entry.isFile() && file !== kept ? readText(file) : undefined;
    if (text === undefined) continue;
    const masked = maskAll(text, known);
    if (masked !== text) put(file, masked);
  }
}
