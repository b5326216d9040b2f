// Reads the paths in git's binary index.

import { messageOf } from '../model/errors.ts';
import type { Folder } from '../model/folder.ts';
import { LIMITS, mebibytes } from '../model/limits.ts';

/** "DIRC". */
const SIGNATURE = 0x44495243;
const GITLINK = 0o160000;
const STAT_BYTES = 40;
/** The file is read in pieces of this size. */
const WINDOW_BYTES = 1024 * 1024;
/** Twice what any system can open. */
const LONGEST_PATH = 64 * 1024;
const LONGEST_ENTRY = LONGEST_PATH + 256;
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
      const first = folder.host.read(file, 0, Math.min(stat.size, WINDOW_BYTES));
      const read = (offset: number): Uint8Array =>
        offset === 0 ? first : folder.host.read(file, offset, Math.max(0, Math.min(stat.size - offset, WINDOW_BYTES)));
      // The index does not say whether its object ids are SHA-1 or SHA-256.
      return [20, 32].flatMap((idBytes) => parse(read, idBytes, isWanted));
    } catch (error) {
      folder.report(file, 'access', messageOf(error));
      return [];
    }
  });
}

const viewOf = (bytes: Uint8Array): DataView => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

function parse(read: (offset: number) => Uint8Array, idBytes: number, isWanted: (type: number) => boolean): string[] {
  let bytes = read(0);
  let view = viewOf(bytes);
  if (bytes.length < 12 || view.getUint32(0) !== SIGNATURE) return [];
  const compressed = view.getUint32(4) === 4;
  const paths: string[] = [];
  const path = new Uint8Array(compressed ? LONGEST_PATH : 0);
  let [offset, at, pathLength, allBytes] = [0, 12, 0, 0];
  for (let left = view.getUint32(8); left > 0; left--) {
    if (bytes.length === WINDOW_BYTES && at + LONGEST_ENTRY > WINDOW_BYTES) {
      offset += at;
      at = 0;
      bytes = read(offset);
      view = viewOf(bytes);
    }
    if (at + STAT_BYTES + idBytes + 2 >= bytes.length) break;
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
    const kept = compressed ? Math.max(0, pathLength - dropped) : 0;
    const length = flags & 0xfff;
    const end = length < 0xfff ? at + length - kept : bytes.indexOf(0, at);
    pathLength = kept + Math.max(0, Math.min(end, bytes.length) - at);
    // The entry may go on past this piece, and what follows it must not be lost in silence.
    const isCutOff = bytes.length === WINDOW_BYTES && (end < 0 || Math.max(at, end) >= WINDOW_BYTES);
    if (isCutOff || pathLength > LONGEST_PATH) throw new Error(`a path in it is longer than ${LONGEST_PATH} bytes`);
    if (end < at) break;
    if (compressed) path.set(bytes.subarray(at, end), kept);
    if (isWanted(type)) {
      const name = compressed ? path.subarray(0, pathLength) : bytes.subarray(at, end);
      if (!name.includes(0)) {
        allBytes += name.length;
        paths.push(UTF8.decode(name));
      }
      if (paths.length > LIMITS.gitPaths) throw new Error(`it lists more than the limit of ${LIMITS.gitPaths} paths`);
      if (allBytes > LIMITS.gitPathBytes)
        throw new Error(`its paths are longer than the limit of ${mebibytes(LIMITS.gitPathBytes)}`);
    }
    at = compressed ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return paths;
}
