// The forms in which git may keep a file of the work tree.
import { createHash } from 'node:crypto';

/** `sample` is any id of the same repository. */
export const blobId = (content: Uint8Array, sample: string): string =>
  createHash(sample.length === 64 ? 'sha256' : 'sha1')
    .update(`blob ${content.length}\0`)
    .update(content)
    .digest('hex');

export const withLineFeeds = (content: Uint8Array): Uint8Array =>
  Buffer.from(Buffer.from(content).toString('latin1').replaceAll('\r\n', '\n'), 'latin1');

/** What Git LFS commits in the file's place. */
export function pointerTo(content: Uint8Array): Uint8Array {
  const oid = createHash('sha256').update(content).digest('hex');
  return Buffer.from(`version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${content.length}\n`);
}

export const blobIdsOf = (content: Uint8Array, sample: string): string[] =>
  [content, withLineFeeds(content), pointerTo(content)].map((bytes) => blobId(bytes, sample));
