import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import type { EntryType, Host } from '@pretrust/core/model';
import { withTilde } from '@pretrust/core/present';
import { visible } from '@pretrust/core/text';
import { diskPaths } from './paths.ts';

/** Errors that mean a client would find nothing there either. */
const NOTHING_THERE = new Set(['ENOENT', 'ENOTDIR', 'ELOOP', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE']);

const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException | undefined)?.code ?? '';

export function unlessMissing<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (NOTHING_THERE.has(codeOf(error))) return undefined;
    throw error;
  }
}

export function orUndefined<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** False for what merely cannot be reached now, which `fs.existsSync` takes for missing. */
export const isGone = (path: string): boolean =>
  orUndefined(() => !unlessMissing(() => fs.statSync(path, { throwIfNoEntry: false }))) === true;

function typeOf(entry: fs.Dirent): EntryType {
  if (entry.isFile()) return 'file';
  if (entry.isDirectory()) return 'directory';
  return entry.isSymbolicLink() ? 'symlink' : 'other';
}

/** Most paths that are asked about are not there, and an exception costs ten times as much as the check. */
export const realPath = (path: string): string | undefined =>
  fs.existsSync(path) ? orUndefined(() => fs.realpathSync.native(path)) : undefined;

/** A sandbox puts one where a command could make a repository. Inside, it must not end the project for `guard`. */
const isEmptyDotGit = (path: string): boolean =>
  /[\\/]\.git$/.test(path) &&
  process.env.PRETRUST_SANDBOX !== undefined &&
  orUndefined(() => fs.readdirSync(path))?.length === 0;

export function diskHost(): Host {
  return {
    platform: process.platform,
    paths: diskPaths,
    home: os.homedir(),
    env: process.env,
    stat(path) {
      const stat = unlessMissing(() => fs.statSync(path, { throwIfNoEntry: false }));
      if (!stat || (stat.isDirectory() && isEmptyDotGit(path))) return undefined;
      const type = stat.isFile() ? 'file' : stat.isDirectory() ? 'directory' : 'other';
      return {
        type,
        size: stat.size,
        executable: (stat.mode & 0o111) !== 0,
        openToUsers: process.platform === 'win32' ? undefined : stat.uid !== 0 || (stat.mode & 0o022) !== 0,
      };
    },
    // On Windows this is asked about every path, and an exception would cost more than the check.
    readLink: (path) =>
      orUndefined(() =>
        fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ? fs.readlinkSync(path) : undefined,
      ),
    realPath,
    sha256(chunks) {
      const hash = createHash('sha256');
      for (const chunk of chunks) hash.update(chunk);
      return hash.digest('hex');
    },
    list: (directory) =>
      fs
        .readdirSync(directory, { withFileTypes: true })
        .filter((entry) => entry.name !== '.git' || !entry.isDirectory() || !isEmptyDotGit(`${directory}/.git`))
        .map((entry) => ({ name: entry.name, type: typeOf(entry) })),
    isClosed(directory) {
      const owner = orUndefined(() => fs.statSync(directory).uid);
      return owner !== undefined && owner !== (process.getuid?.() ?? owner) && !fs.existsSync(`${directory}/.`);
    },
    read(path, offset, length, room) {
      // The file may have been swapped for a pipe since it was looked at, and opening a pipe would wait for ever.
      const descriptor = fs.openSync(path, fs.constants.O_RDONLY | (fs.constants.O_NONBLOCK ?? 0));
      try {
        const buffer = room && room.length >= length ? room : Buffer.allocUnsafe(length);
        let filled = 0;
        for (let got = 1; got > 0 && filled < length; filled += got)
          got = fs.readSync(descriptor, buffer, filled, length - filled, offset + filled);
        return buffer.subarray(0, filled);
      } finally {
        fs.closeSync(descriptor);
      }
    },
  };
}

/** A path of this machine's, as its user would write it. */
export const fromHome = (path: string): string => withTilde(path, os.homedir());

/** A path as it is put before the user. */
export const shownPath = (file: string): string => visible(fromHome(file));
