import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { inflateRawSync } from 'node:zlib';
import { LIMITS } from '@pretrust/core/model';
import { type Entry, fromFdPromise, getFileNameLowLevel } from 'yauzl';
import type { Member } from '../tree/member.ts';
import { Encrypted } from './encrypted.ts';
import { inflatesTooFar } from './limits.ts';

const LOCAL_HEADER = 30;
const STORED = 0;
const DEFLATED = 8;
const UTF8_FLAG = 0x800;

function readAt(descriptor: number, position: number, length: number): Buffer {
  const bytes = Buffer.alloc(Math.min(length, LIMITS.archiveBytes));
  if (fs.readSync(descriptor, bytes, 0, bytes.length, position) < length) throw new Error('the archive is truncated');
  return bytes;
}

/** Only the few entries that a scan reads are ever inflated. */
function contentOf(descriptor: number, entry: Entry): Uint8Array {
  const { relativeOffsetOfLocalHeader: start, compressionMethod, uncompressedSize } = entry;
  if (entry.isEncrypted()) throw new Error('the entry is encrypted');
  if (compressionMethod !== STORED && compressionMethod !== DEFLATED)
    throw new Error(`zip method ${compressionMethod} is not supported`);
  const header = readAt(descriptor, start, LOCAL_HEADER);
  const data = readAt(
    descriptor,
    start + LOCAL_HEADER + header.readUInt16LE(26) + header.readUInt16LE(28),
    entry.compressedSize,
  );
  try {
    const content =
      compressionMethod === STORED ? data : inflateRawSync(data, { maxOutputLength: Math.max(1, uncompressedSize) });
    if (content.length === uncompressedSize) return content;
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
  }
  throw new Error('the entry inflates to another size than the archive says');
}

/** Info-ZIP and macOS write names in UTF-8 without the flag that says so, and hardly any other text is valid UTF-8. */
const nameOf = ({ generalPurposeBitFlag: flags, fileNameRaw, extraFields }: Entry): string =>
  getFileNameLowLevel(isUtf8(fileNameRaw) ? flags | UTF8_FLAG : flags, fileNameRaw, extraFields, false);

/** An entry can have a second name in Unicode. The first then has stand-ins for what its code page lacks. */
const plainPart = (name: string): string => name.replace(/[^ -~]|[?_/\\]/g, '');

function memberOf(descriptor: number, entry: Entry): Member {
  const name = nameOf(entry);
  const mode = entry.externalFileAttributes >>> 16;
  // An encrypted link has no target that could be followed.
  const isLink = (mode & 0o170000) === 0o120000 && !entry.isEncrypted();
  const type = name.endsWith('/') ? 'directory' : isLink ? 'symlink' : 'file';
  let content: Uint8Array | undefined;
  const read = (): Uint8Array => (content ??= contentOf(descriptor, entry));
  // An entry that says it is empty is never asked for its content, and unzip would not believe it.
  if (entry.uncompressedSize === 0 && entry.compressedSize > 2 && !entry.isEncrypted()) read();
  return { name, type, size: entry.uncompressedSize, executable: (mode & 0o111) !== 0, content: read };
}

export async function readZip(descriptor: number, add: (member: Member) => void): Promise<void> {
  // With its own decoding the library stops at a `../` name, which is just what has to be reported.
  const zip = await fromFdPromise(descriptor, { decodeStrings: false, autoClose: false });
  let total = 0;
  let isEncrypted = false;
  for await (const entry of zip.eachEntry()) {
    total += entry.uncompressedSize;
    if (total > LIMITS.archiveBytes) throw inflatesTooFar();
    isEncrypted ||= entry.isEncrypted();
    const member = memberOf(descriptor, entry);
    add(member);
    // Tools differ in which of two names they take, so the entry is judged under both.
    const first = isUtf8(entry.fileNameRaw) ? entry.fileNameRaw.toString() : member.name;
    if (plainPart(first) !== plainPart(member.name)) add({ ...member, name: first });
  }
  if (isEncrypted) throw new Encrypted();
}
