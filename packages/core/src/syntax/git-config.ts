import type { Problem, Source, Span } from '../model/source.ts';

export interface GitEntry {
  /** As `git config --list` prints it: section and key in lower case, the subsection as written. */
  readonly name: string;
  /** Null for a key with no `=`, which git reads as true. */
  readonly value: string | null;
  /** The value as written, or the key when there is none. */
  readonly span: Span;
  /** From the key's first character to the value's last. */
  readonly whole: Span;
}

class Malformed extends Error {}

const ESCAPES = new Map(Object.entries({ n: '\n', t: '\t', b: '\b', '\\': '\\', '"': '"' }));
const isSpace = (char: string): boolean => char === ' ' || char === '\t' || char === '\r' || char === '\n';
const isKeyChar = (char: string): boolean => /[A-Za-z0-9-]/.test(char);
/** Git passes names and values on as C strings. */
const untilNul = (text: string): string => text.split('\0', 1)[0] ?? '';

/**
 * Reads a stream of characters exactly as git does; no library on npm does, and each difference would hide a key.
 * At the first error it stops, with the entries so far.
 */
export function parseGitConfig(source: Source): { entries: GitEntry[]; problem?: Problem } {
  const reader = new Reader(source);
  const entries: GitEntry[] = [];
  try {
    for (const entry of reader.entries()) entries.push(entry);
    return { entries };
  } catch (error) {
    if (!(error instanceof Malformed)) throw error;
    const message = `it is not valid git config (${error.message})`;
    return { entries, problem: { span: source.span(reader.offset - 1, 1), cause: 'syntax', message } };
  }
}

class Reader {
  offset = 0;
  private ended = false;

  constructor(private readonly source: Source) {}

  *entries(): Generator<GitEntry> {
    let prefix = '';
    for (let char = this.next(); !this.ended; char = this.next()) {
      if (char === '#' || char === ';') this.skipLine();
      else if (char === '[') prefix = `${this.header()}.`;
      else if (/[A-Za-z]/.test(char)) yield this.entry(prefix, char);
      else if (!isSpace(char)) throw new Malformed('expected a section or a key');
    }
  }

  /** CRLF and the end of the file both read as LF. */
  private next(): string {
    const { text } = this.source;
    if (text.startsWith('\r\n', this.offset)) this.offset++;
    this.ended = this.offset >= text.length;
    return this.ended ? '\n' : text.charAt(this.offset++);
  }

  private skipLine(): void {
    while (this.next() !== '\n');
  }

  private header(): string {
    let name = '';
    for (let char = this.next(); char !== ']'; char = this.next()) {
      if (isSpace(char)) return `${name}.${this.subsection(char)}`;
      if (!isKeyChar(char) && char !== '.') throw new Malformed('bad section name');
      name += char.toLowerCase();
    }
    if (name === '') throw new Malformed('empty section name');
    return name;
  }

  private subsection(space: string): string {
    let char = space;
    while (isSpace(char) && char !== '\n') char = this.next();
    if (char !== '"') throw new Malformed('bad section header');
    let name = '';
    for (char = this.next(); char !== '"'; char = this.next()) {
      if (char === '\\') char = this.next();
      if (char === '\n') throw new Malformed('unclosed section header');
      name += char;
    }
    if (this.next() !== ']') throw new Malformed('bad section header');
    return name;
  }

  private entry(prefix: string, first: string): GitEntry {
    const start = this.offset - 1;
    let key = '';
    let char = first;
    for (; isKeyChar(char); char = this.next()) key += char.toLowerCase();
    while (char === ' ' || char === '\t') char = this.next();
    const name = untilNul(prefix + key);
    if (char === '\n') {
      const span = this.source.span(start, key.length);
      return { name, value: null, span, whole: span };
    }
    if (char !== '=') throw new Malformed('expected "=" after a key');
    const { value, span } = this.value();
    return { name, value: untilNul(value), span, whole: this.source.span(start, span.offset + span.length - start) };
  }

  private value(): { value: string; span: Span } {
    let value = '';
    let spaces = '';
    let quoted = false;
    let start: number | undefined;
    let end = this.offset;
    for (let char = this.next(); char !== '\n'; char = this.next()) {
      if (!quoted && isSpace(char)) {
        if (value) spaces += char;
        continue;
      }
      if (!quoted && (char === '#' || char === ';')) {
        this.skipLine();
        break;
      }
      start ??= this.offset - 1;
      value += spaces;
      spaces = '';
      if (char === '"') quoted = !quoted;
      else value += char === '\\' ? this.escape() : char;
      end = this.offset;
    }
    if (quoted) throw new Malformed('unclosed quote');
    start ??= end;
    return { value, span: this.source.span(start, end - start) };
  }

  private escape(): string {
    const char = this.next();
    const meaning = char === '\n' ? '' : ESCAPES.get(char);
    if (meaning === undefined) throw new Malformed('unknown escape');
    return meaning;
  }
}
