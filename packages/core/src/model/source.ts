export type Encoding = 'utf-8' | 'utf-8-bom' | 'utf-16le' | 'utf-16be';

export interface Span {
  readonly source: Source;
  readonly offset: number;
  readonly length: number;
}

/** Why all or part of a file could not be judged. `message` completes "cannot be read: ...". */
export interface Problem {
  readonly span: Span;
  /** `ambiguous`: programs disagree on what the text says. */
  readonly cause: 'syntax' | 'ambiguous' | 'limit' | 'access';
  readonly message: string;
}

/** One-based; the column counts UTF-16 code units, as editors do. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export class Source {
  private lineStarts: number[] | undefined;

  constructor(
    readonly path: string,
    readonly text: string,
    readonly encoding: Encoding = 'utf-8',
  ) {}

  span(offset: number, length: number): Span {
    const start = Math.max(0, Math.min(offset, this.text.length));
    return { source: this, offset: start, length: Math.max(0, Math.min(length, this.text.length - start)) };
  }

  position(offset: number): Position {
    const starts = this.starts();
    let low = 0;
    for (let high = starts.length; high - low > 1; ) {
      const middle = (low + high) >>> 1;
      if ((starts[middle] ?? 0) > offset) high = middle;
      else low = middle;
    }
    const insideLineEnd = this.text.startsWith('\r\n', offset - 1) && offset > 0;
    return { line: low + 1, column: offset - (starts[low] ?? 0) + (insideLineEnd ? 0 : 1) };
  }

  line(number: number): string {
    const starts = this.starts();
    return this.text.slice(starts[number - 1], starts[number]).replace(/\r?\n?$/, '');
  }

  private starts(): number[] {
    this.lineStarts ??= [0, ...Array.from(this.text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
    return this.lineStarts;
  }
}

/** The encoding that a file's byte order mark names. */
export function encodingOf([first, second, third]: Uint8Array): Encoding {
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  return first === 0xef && second === 0xbb && third === 0xbf ? 'utf-8-bom' : 'utf-8';
}

/** Drops the byte order mark, so that offsets match an editor's. */
export const textOf = (bytes: Uint8Array, encoding = encodingOf(bytes)): string =>
  new TextDecoder(encoding.replace('-bom', '')).decode(bytes);
