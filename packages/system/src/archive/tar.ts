import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { LIMITS } from '@pretrust/core/model';
import { createTarDecoder, type TarHeader } from 'modern-tar';
import type { Member } from '../tree/member.ts';
import { inflatesTooFar, readInTwoWays } from './limits.ts';
import { RawHeaders } from './tar-headers.ts';

const CHUNK = 1024 * 1024;
const TYPES: Partial<Record<string, Member['type']>> = {
  file: 'file',
  directory: 'directory',
  symlink: 'symlink',
  link: 'hardlink',
};

async function* capped(input: Readable, headers: RawHeaders): AsyncGenerator<Uint8Array> {
  let total = 0;
  for await (const chunk of input as AsyncIterable<Buffer>) {
    total += chunk.length;
    if (total > LIMITS.archiveBytes) throw inflatesTooFar();
    headers.read(chunk);
    yield chunk;
  }
}

async function memberOf(
  { name, type = 'file', size, mode = 0, linkname = '', pax = {} }: TarHeader,
  body: AsyncIterable<Uint8Array>,
): Promise<Member> {
  if (size > LIMITS.archiveBytes) throw inflatesTooFar();
  // Such a member has another name and other content once it is unpacked.
  if (Object.keys(pax).some((key) => key.startsWith('GNU.sparse.')))
    throw new Error('it holds a sparse file; unpack it, and scan the folder');
  const bytes = Buffer.alloc(size);
  let filled = 0;
  for await (const chunk of body) {
    bytes.set(chunk, filled);
    filled += chunk.length;
  }
  const content = type === 'file' ? bytes : Buffer.from(linkname);
  return { name, type: TYPES[type] ?? 'other', size, executable: (mode & 0o111) !== 0, content: () => content };
}

export async function readTar(raw: Readable, gzipped: boolean, add: (member: Member) => void): Promise<void> {
  // An error in either stream comes out where the last one is read.
  const input = gzipped ? pipeline(raw, createGunzip({ chunkSize: CHUNK }), () => undefined) : raw;
  try {
    const headers = new RawHeaders();
    const entries = ReadableStream.from(capped(input, headers)).pipeThrough(createTarDecoder({ strict: true }));
    for await (const { header, body } of entries) {
      if (!headers.agreeOn(header.size)) throw readInTwoWays(header.name);
      add(await memberOf(header, body));
    }
  } finally {
    raw.destroy();
  }
}
