import { createHash } from 'node:crypto';

/**
 * The ids that git may have a file under, its own first. A checkout may have changed its line endings, and Git LFS keeps a pointer.
 * `sample` is any id of the same repository.
 */
export function blobIdsOf(content: Uint8Array, sample: string): string[] {
  const withLineFeeds = Buffer.from(Buffer.from(content).toString('latin1').replaceAll('\r\n', '\n'), 'latin1');
  const oid = createHash('sha256').update(content).digest('hex');
  const pointer = Buffer.from(
    `version https://git-lfs.github.com/spec/v1\noid sha256:${oid}\nsize ${content.length}\n`,
  );
  return [content, withLineFeeds, pointer].map((bytes) =>
    createHash(sample.length === 64 ? 'sha256' : 'sha1')
      .update(`blob ${bytes.length}\0`)
      .update(bytes)
      .digest('hex'),
  );
}
