// Reads the paths in git's binary index.
import type { Folder } from '../model/folder.ts';
import { messageOf } from '../model/helpers.ts';
import { LIMITS, mebibytes } from '../model/limits.ts';

/** "DIRC". */
const SIGNATURE = 0x44495243;
const GITLINK = 0o160000;
const STAT_BYTES = 40;
const UTF8 = new TextDecoder('utf-8', { ignoreBOM: true });

/** The paths of submodules. */
export const gitlinks = (folder: Folder, gitDirectory: string): string[] =>
  folder.isDirectory(gitDirectory) ? pathsIn(folder, gitDirectory, (type) => type === GITLINK) : [];

/** Undefined when there is no index to ask. */
export const trackedPaths = (folder: Folder, gitDirectory: string): string[] | undefined =>
  folder.peek(folder.paths.join(gitDirectory, 'index')) && pathsIn(folder, gitDirectory, () => true);

function pathsIn(folder: Folder, gitDirectory: string, isWanted: (type: number) => boolean): string[] {
  const files = folder.list(gitDirectory).filter(({ name }) => /^(index$|sharedindex\.)/i.test(name));
  return files.flatMap(({ name }) => {
    const file = folder.paths.join(gitDirectory, name);
    // The index changes with every `git status`, so it is read without being watched.
    const stat = folder.peek(file);
    if (stat?.type !== 'file') return [];
    try {
      if (stat.size > LIMITS.gitIndexBytes)
        throw new Error(`it is larger than the limit of ${mebibytes(LIMITS.gitIndexBytes)}`);
      const bytes = folder.host.read(file, 0, stat.size);
      // The index does not say whether its object ids are SHA-1 or SHA-256.
      return [20, 32].flatMap((idBytes) => parse(bytes, idBytes, isWanted));
    } catch (error) {
      folder.report(file, 'access', messageOf(error));
      return [];
    }
  });
}

function parse(bytes: Uint8Array, idBytes: number, isWanted: (type: number) => boolean): string[] {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  if (bytes.length < 12 || view.getUint32(0) !== SIGNATURE) return [];
  const compressed = view.getUint32(4) === 4;
  const paths: string[] = [];
  const previous: number[] = [];
  let at = 12;
  for (let left = view.getUint32(8); left > 0 && at + STAT_BYTES + idBytes + 2 < bytes.length; left--) {
    const start = at;
    const type = view.getUint32(start + 24) & 0o170000;
    const flags = view.getUint16(start + STAT_BYTES + idBytes);
    at += STAT_BYTES + idBytes + (flags & 0x4000 ? 4 : 2);
    // Version 4 says how much of the previous path to drop.
    let dropped = -1;
    for (let more = compressed; more; at++) {
      dropped = (dropped + 1) * 128 + ((bytes[at] ?? 0) & 0x7f);
      more = (bytes[at] ?? 0) > 0x7f;
    }
    previous.length = compressed ? Math.max(0, previous.length - dropped) : 0;
    const length = flags & 0xfff;
    const end = length < 0xfff ? at + length - previous.length : bytes.indexOf(0, at);
    if (end < at) break;
    if (compressed) for (const byte of bytes.subarray(at, end)) previous.push(byte);
    const path = isWanted(type) && (compressed ? Uint8Array.from(previous) : bytes.subarray(at, end));
    if (path && !path.includes(0)) paths.push(UTF8.decode(path));
    at = compressed ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return paths;
}
