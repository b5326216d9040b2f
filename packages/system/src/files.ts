// Every write goes through here. The libraries load on first use, since a scan writes nothing.
import fs from 'node:fs';
import path from 'node:path';
import { UnusableFile } from '@pretrust/core';
import { unlessMissing } from './disk-host.ts';

const BOM = '\ufeff';

/** A reader sees the old content or the new, never a part. An existing file keeps its mode and its symlink. */
export async function writeAtomically(file: string, content: string | Uint8Array, mode?: number): Promise<void> {
  const { writeFileSync } = await import('atomically');
  writeFileSync(file, content, mode === undefined ? {} : { mode });
}

export async function withLock<T>(file: string, action: () => Promise<T>): Promise<T> {
  const { lock } = await import('proper-lockfile');
  fs.mkdirSync(path.dirname(file), { recursive: true });
  const release = await lock(file, {
    realpath: false,
    // Long enough to outwait the lock of a process that was killed.
    retries: { retries: 400, minTimeout: 5, maxTimeout: 60, randomize: true },
    // By default a lock that went stale, as when the machine slept, throws from a timer and ends the process.
    onCompromised: () => undefined,
  });
  try {
    return await action();
  } finally {
    await release().catch(() => undefined);
  }
}

function readText(file: string): string {
  const bytes = unlessMissing(() => fs.readFileSync(file)) ?? Buffer.alloc(0);
  const text = bytes.toString();
  if (!Buffer.from(text).equals(bytes)) throw new UnusableFile(`${file} was left alone, because it is not UTF-8.`);
  return text;
}

/** Edits a text file of the user's, reading it again under a lock. A missing file reads as empty. True if it changed. */
export async function editText(file: string, edit: (text: string) => string): Promise<boolean> {
  const plan = (): string | undefined => {
    const before = readText(file);
    const mark = before.startsWith(BOM) ? BOM : '';
    const after = mark + edit(before.slice(mark.length));
    return after === before ? undefined : after;
  };
  if (plan() === undefined) return false;
  return withLock(file, async () => {
    const text = plan();
    if (text !== undefined) await writeAtomically(file, text);
    return text !== undefined;
  });
}
