// With `working-tree-encoding`, a checkout writes other bytes than the commit holds.
import { LIMITS } from '@pretrust/core/model';
import { coversText } from '@pretrust/core/text';

/** More patterns than this are taken to match every file. */
const MOST_PATTERNS = 100;

/** Tests whether a checkout may make other text of a file. A pattern that is not plain is taken to match. */
export function reEncodedBy(attributes: readonly Uint8Array[]): (name: string, content: () => Uint8Array) => boolean {
  const settings = attributes
    .map((bytes) => Buffer.from(bytes).toString())
    .flatMap((text) => (text.includes('working-tree-encoding') ? text.split('\n') : []))
    .flatMap((line) => {
      const [pattern = '', ...words] = line.trim().split(/\s+/);
      const encodings = words.flatMap((word) => /^working-tree-encoding=(?!utf-?8$)(.+)/i.exec(word)?.[1] ?? []);
      const name =
        /["[?\\]/.test(pattern) || pattern.length > 255
          ? '*'
          : pattern.slice(pattern.lastIndexOf('/') + 1).toLowerCase();
      return pattern.startsWith('#')
        ? []
        : encodings.map((encoding) => ({ name, isUnicode: /^utf-?(16|32)/i.test(encoding) }));
    });
  if (settings.length > MOST_PATTERNS || attributes.some(({ length }) => length >= LIMITS.fileBytes)) return () => true;
  return (name, content) =>
    settings.some(
      (each) =>
        coversText(each.name, name.toLowerCase()) &&
        // In UTF-16, ASCII stays the same text, while other characters can become any pair of bytes.
        (!each.isUnicode || content().some((byte) => byte > 0x7f)),
    );
}
