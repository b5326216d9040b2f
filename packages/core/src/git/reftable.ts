// One ref out of a table in git's reftable format, which https://git-scm.com/docs/reftable describes.

const REF_BLOCK = 'r'.charCodeAt(0);
/** Any other type says how many ids follow. */
const VALUE = { deleted: 0, symbolic: 3 };

/** A commit's id, `ref: ` and another ref, or nothing for a deleted one. Undefined if the table does not have it. */
export function refInTable(bytes: Uint8Array, wanted: string): string | undefined {
  const text = (from: number, length: number): string => new TextDecoder().decode(bytes.subarray(from, from + length));
  const number = (from: number, length: number): number =>
    length === 0 ? 0 : number(from, length - 1) * 256 + (bytes[from + length - 1] ?? 0);
  if (text(0, 4) !== 'REFT') return undefined;
  const [header, blockSize] = [bytes[4] === 1 ? 24 : 28, number(5, 3)];
  const idLength = header === 28 && text(24, 4) === 's256' ? 32 : 20;
  const key = new TextEncoder().encode(wanted);
  let at = header;
  const varint = (): number => {
    let value = -1;
    for (let more = true; more; at++) {
      const byte = bytes[at] ?? 0;
      value = (value + 1) * 128 + (byte & 0x7f);
      more = byte > 0x7f;
    }
    return value;
  };

  // The first block's length counts the file's header too.
  for (let block = 0; bytes[at] === REF_BLOCK; block = at) {
    const end = Math.min(block + number(at + 1, 3), bytes.length);
    const restarts = end - 2 - 3 * number(end - 2, 2);
    // A name is stored as what it shares with the one before, and the rest.
    let matched = 0;
    for (at += 4; at < restarts; ) {
      const [shared, lengthAndType] = [varint(), varint()];
      const [length, type] = [Math.floor(lengthAndType / 8), lengthAndType % 8];
      if (shared <= matched) {
        matched = shared;
        while (matched < Math.min(shared + length, key.length) && bytes[at + matched - shared] === key[matched])
          matched++;
      }
      at += length;
      varint();
      const size = type === VALUE.symbolic ? varint() : type * idLength;
      if (matched === key.length && shared + length === key.length) {
        if (type === VALUE.symbolic) return `ref: ${text(at, size)}`;
        const id = bytes.subarray(at, at + (type === VALUE.deleted ? 0 : idLength));
        return Array.from(id, (byte) => byte.toString(16).padStart(2, '0')).join('');
      }
      at += size;
    }
    at = Math.max(at, bytes[end] === 0 ? block + blockSize : end);
  }
  return undefined;
}
