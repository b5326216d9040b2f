// Atomic writes, locks, and edits of the user's text files.

import { isUtf8 } from 'node:buffer';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { getSystemErrorMap } from 'node:util';
import { encodingOf, Failure, leftAlone, messageOf, textOf } from '@pretrust/core/model';
import { type WriteOptions, writeFileSync } from 'atomically';
import { lock, lockSync } from 'proper-lockfile';
import { orUndefined, realPath, unlessMissing } from './host.ts';
import { isRunning } from './processes.ts';

/** Names the file that the user knows, where Node names none or a temporary one. */
function writeFailure(file: string, error: unknown): Failure {
  const [, cause = messageOf(error)] = getSystemErrorMap().get((error as NodeJS.ErrnoException).errno ?? 0) ?? [];
  return new Failure(`${file} could not be written: ${cause}.`, 'incomplete');
}

/** A reader sees the old content or the new, never a part. An existing file keeps its mode and its symlink. */
export function writeAtomically(file: string, data: string | Uint8Array, options?: WriteOptions): void {
  // The library follows a link of this name, so a folder must not be able to guess it.
  const ending = `.${randomUUID().slice(-12)}.tmp-pretrust-${process.pid}`;
  const tmpCreate = (real: string): string => real + ending;
  try {
    // The library takes a write that a full disk has cut short for a whole one.
    writeFileSync(file, undefined, {
      ...options,
      tmpCreate,
      tmpCreated: (temporary) => fs.writeFileSync(temporary, data),
    });
  } catch (error) {
    // The library removes it only in a later turn, which a process that is ending may not get.
    orUndefined(() => fs.rmSync(tmpCreate(realPath(file) ?? file)));
    throw writeFailure(file, error);
  }
}

/** As Nix leaves a user's settings. A write replaces the file, so its directory counts too. */
export function isReadOnly(file: string): boolean {
  const real = realPath(file);
  const mayWrite = (place: string): boolean =>
    orUndefined(() => fs.accessSync(place, fs.constants.W_OK) ?? true) === true;
  return real !== undefined && !(fs.statSync(real).mode & 0o200 && [real, path.dirname(real)].every(mayWrite));
}

/** Removes the temporary files that killed processes have left beside a file. */
export function removeLeftovers(file: string): void {
  const directory = path.dirname(realPath(file) ?? file);
  for (const name of orUndefined(() => fs.readdirSync(directory)) ?? []) {
    const pid = Number(/\.tmp-pretrust-(\d+)$/.exec(name)?.[1]);
    if (pid && !isRunning(pid)) orUndefined(() => fs.rmSync(path.join(directory, name)));
  }
}

/** For a file outside the store, where nothing of Pretrust's may stay behind. */
export function writeUserFile(file: string, data: string | Uint8Array, options?: WriteOptions): void {
  removeLeftovers(file);
  writeAtomically(file, data, options);
}

const LOCK = {
  realpath: false,
  // By default a lock that went stale, as when the machine slept, throws from a timer and ends the process.
  onCompromised: () => undefined,
};
/** Long enough to outwait the lock of a process that was killed. */
const RETRIES = { retries: 400, minTimeout: 5, maxTimeout: 60, randomize: true };

/** Undefined while another process holds it. */
function lockNow(file: string): (() => void) | undefined {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    return lockSync(file, LOCK);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ELOCKED') return undefined;
    throw writeFailure(file, error);
  }
}

export async function withLock<T>(file: string, action: () => Promise<T>): Promise<T> {
  // A free lock is taken without yielding: in an editor that is starting, the next turn comes after other extensions'.
  const release = lockNow(file) ?? (await lock(file, { ...LOCK, retries: RETRIES }));
  try {
    return await action();
  } finally {
    await (async () => release())().catch(() => undefined);
  }
}

/** Without the byte order mark. */
export function decodeText(file: string, bytes: Uint8Array): string {
  if (!isUtf8(bytes)) throw leftAlone(file, 'it is not UTF-8');
  return textOf(bytes);
}

/** The new text of a file, with the byte order mark that it had. */
export const markedAs = (before: Uint8Array | undefined, text: string): string =>
  before && encodingOf(before) === 'utf-8-bom' ? `\ufeff${text}` : text;

/** A text file of the user's. Undefined when it is not there. */
export function readText(file: string): string | undefined {
  const bytes = unlessMissing(() => fs.readFileSync(file));
  return bytes && decodeText(file, bytes);
}

/** Keeps the file's byte order mark. Undefined removes the file, or empties one that the user has put behind a link. */
export function writeText(file: string, text: string | undefined): void {
  const link = orUndefined(() => fs.readlinkSync(file));
  if (text === undefined && link === undefined) return fs.rmSync(file, { force: true });
  const before = unlessMissing(() => fs.readFileSync(file));
  // The library would replace a link whose target is not there yet.
  const target = link === undefined || before ? file : path.resolve(realPath(path.dirname(file)) ?? '', link);
  writeUserFile(target, markedAs(before, text ?? (file.endsWith('.json') ? '{}\n' : '')));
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
    if (text !== undefined) writeText(file, text);
    return text !== undefined;
  });
}
