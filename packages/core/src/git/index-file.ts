// Reads the one thing that is needed from git's binary index: the paths of submodules.
import type { Folder } from '../folder.ts';
import { LIMITS, mebibytes } from '../limits.ts';
import { messageOf } from '../util.ts';

const GITLINK = 0o160000;
const STAT_BYTES = 40;

export function gitlinks(folder: Folder, gitDirectory: string): string[] {
  if (!folder.isDirectory(gitDirectory)) return [];
  const files = folder.list(gitDirectory).filter(({ name }) => /^(index$|sharedindex\.)/i.test(name));
  return files.flatMap(({ name }) => {
    const file = folder.paths.join(gitDirectory, name);
    // The index changes with every `git status`, so it is read without being watched.
    const stat = folder.peek(file);
    if (stat?.type !== 'file') return [];
    try {
      if (stat.size > LIMITS.gitIndexBytes)
        throw new Error(`it is larger than the limit of ${mebibytes(LIMITS.gitIndexBytes)}`);
      const bytes = Buffer.from(folder.host.read(file, 0, stat.size));
      // The index does not say whether its object ids are SHA-1 or SHA-256.
      return [20, 32].flatMap((idBytes) => parse(bytes, idBytes));
    } catch (error) {
      folder.report(file, 'access', messageOf(error));
      return [];
    }
  });
}

function parse(bytes: Buffer, idBytes: number): string[] {
  if (bytes.length < 12 || bytes.toString('latin1', 0, 4) !== 'DIRC') return [];
  const compressed = bytes.readUInt32BE(4) === 4;
  const links: string[] = [];
  let previous = '';
  let at = 12;
  for (let left = bytes.readUInt32BE(8); left > 0 && at + STAT_BYTES + idBytes + 2 < bytes.length; left--) {
    const start = at;
    const type = bytes.readUInt32BE(start + 24) & 0o170000;
    const flags = bytes.readUInt16BE(start + STAT_BYTES + idBytes);
    at += STAT_BYTES + idBytes + (flags & 0x4000 ? 4 : 2);
    // Version 4 says how much of the previous path to drop.
    let dropped = -1;
    for (let more = compressed; more; at++) {
      dropped = (dropped + 1) * 128 + ((bytes[at] ?? 0) & 0x7f);
      more = (bytes[at] ?? 0) > 0x7f;
    }
    const kept = compressed ? previous.slice(0, Math.max(0, previous.length - dropped)) : '';
    const length = flags & 0xfff;
    const end = length < 0xfff ? at + length - kept.length : bytes.indexOf(0, at);
    if (end < at) break;
    if (compressed || type === GITLINK) previous = kept + bytes.toString('latin1', at, end);
    if (type === GITLINK && !previous.includes('\0')) links.push(Buffer.from(previous, 'latin1').toString());
    at = compressed ? end + 1 : start + ((end - start + 8) & ~7);
  }
  return links;
}
