// Every write goes through here. The libraries load on first use, since a scan writes nothing.
import { isUtf8 } from 'node:buffer';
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

/** A text file of the user's, without its byte order mark. Undefined when it is not there. */
export function readText(file: string): string | undefined {
  const bytes = unlessMissing(() => fs.readFileSync(file));
  if (bytes && !isUtf8(bytes)) throw new UnusableFile(`${file} was left alone, because it is not UTF-8.`);
  return bytes && new TextDecoder().decode(bytes);
}

/** Keeps the file's byte order mark. Undefined removes the file. */
export async function writeText(file: string, text: string | undefined): Promise<void> {
  if (text === undefined) return fs.rmSync(file, { force: true });
  const marked = unlessMissing(() => fs.readFileSync(file, 'utf8'))?.startsWith(BOM);
  await writeAtomically(file, marked ? BOM + text : text);
}

/** Edits a text file of the user's, reading it again under a lock. A missing file reads as empty. True if it changed. */
export async function editText(file: string, edit: (text: string) => string): Promise<boolean> {
  const plan = (): string | undefined => {
    const before = readText(file) ?? '';
    const after = edit(before);
    return after === before ? undefined : after;
  };
  if (plan() === undefined) return false;
  return withLock(file, async () => {
    const text = plan();
    if (text !== undefined) await writeText(file, text);
    return text !== undefined;
  });
}
