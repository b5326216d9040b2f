import { parse as parseValues, TomlError } from 'smol-toml';
import { type AST, parseTOML } from 'toml-eslint-parser';
import { messageOf } from '../model/errors.ts';
import { LIMITS } from '../model/limits.ts';
import type { Problem, Source, Span } from '../model/source.ts';
import { absent, type Document, Node, tooDeep } from '../model/tree.ts';

/** The parser that gives positions needs hundreds of bytes of memory for each byte of input. */
const POSITIONED_BYTES = 256 * 1024;
const RECOVERED_LINES = 10;

class TooDeep extends Error {}

/** Neither parser accepts all that Codex does, so a file is broken only when both refuse it. */
export function parseToml(source: Source): Document {
  const problems: Problem[] = [];
  const lines = source.text.split('\n');
  for (let attempt = 0; attempt <= RECOVERED_LINES; attempt++) {
    const text = lines.join('\n');
    try {
      const root =
        withPositions(source, text) ?? plain(source.span(0, 0), parseValues(text, { integersAsBigInt: 'asNeeded' }), 0);
      return { root, problems, leniencies: [] };
    } catch (error) {
      // The rest of the library's message quotes the file.
      const what = messageOf(error).split('\n', 1)[0]?.replace('Invalid TOML document: ', '');
      if (!(error instanceof TomlError) || what?.includes('nested')) {
        return { root: absent(source), problems: [tooDeep(source.span(0, 0))], leniencies: [] };
      }
      const broken = lines[error.line - 1] ?? '';
      const offset = lines.slice(0, error.line - 1).reduce((sum, line) => sum + line.length + 1, 0);
      problems[0] ??= {
        span: source.span(offset, broken.length),
        cause: 'syntax',
        message: `it is not valid TOML (${what})`,
      };
      lines[error.line - 1] = ' '.repeat(broken.length);
    }
  }
  return { root: absent(source), problems, leniencies: [] };
}

function withPositions(source: Source, text: string): Node | undefined {
  if (text.length > POSITIONED_BYTES) return undefined;
  try {
    return new Builder(source).document(parseTOML(text, { tomlVersion: '1.1' }));
  } catch (error) {
    if (error instanceof TooDeep) throw error;
    return undefined;
  }
}

function plain(span: Span, value: unknown, depth: number): Node {
  if (depth > LIMITS.depth) throw new TooDeep();
  if (Array.isArray(value))
    return new Node(
      span,
      value.map((item) => plain(span, item, depth + 1)),
    );
  if (typeof value !== 'object' || value === null || value instanceof Date) return scalar(span, value);
  return new Node(span, new Map(Object.entries(value).map(([key, item]) => [key, plain(span, item, depth + 1)])));
}

function scalar(span: Span, value: unknown): Node {
  if (typeof value === 'number' || typeof value === 'boolean') return new Node(span, value);
  return new Node(span, value instanceof Date ? value.toISOString() : String(value));
}

class Builder {
  constructor(private readonly source: Source) {}

  document(program: AST.TOMLProgram): Node {
    const root = new Node(this.span(program), new Map());
    for (const item of program.body[0].body) {
      if (item.type === 'TOMLKeyValue') this.assign(root, item, 1);
      else {
        const table = this.descend(root, item.resolvedKey, item.key, 0);
        for (const pair of item.body) this.assign(table, pair, item.resolvedKey.length + 1);
      }
    }
    return root;
  }

  private span({ range: [start, end] }: AST.TOMLNode): Span {
    return this.source.span(start, end - start);
  }

  /** Follows a header or dotted key, making the tables and arrays of tables on the way. */
  private descend(from: Node, keys: readonly (string | number)[], at: AST.TOMLKey, depth: number): Node {
    if (depth + keys.length > LIMITS.depth) throw new TooDeep();
    return keys.reduce((parent, key, index) => {
      const fresh = new Node(this.span(at), typeof keys[index + 1] === 'number' ? [] : new Map());
      fresh.key = this.span(at);
      if (Array.isArray(parent.value)) return (parent.value[Number(key)] ??= fresh);
      const members = parent.value as Map<string, Node>;
      if (!members.has(String(key))) members.set(String(key), fresh);
      return members.get(String(key)) ?? fresh;
    }, from);
  }

  private assign(table: Node, pair: AST.TOMLKeyValue, depth: number): void {
    const keys = pair.key.keys.map((key) => (key.type === 'TOMLBare' ? key.name : key.value));
    const value = this.value(pair.value, depth + keys.length);
    value.key = this.span(pair.key);
    const parent = this.descend(table, keys.slice(0, -1), pair.key, depth);
    (parent.value as Map<string, Node>).set(keys.at(-1) ?? '', value);
  }

  private value(node: AST.TOMLContentNode, depth: number): Node {
    if (depth > LIMITS.depth) throw new TooDeep();
    if (node.type === 'TOMLValue') return scalar(this.span(node), node.value);
    if (node.type === 'TOMLArray')
      return new Node(
        this.span(node),
        node.elements.map((item) => this.value(item, depth + 1)),
      );
    const table = new Node(this.span(node), new Map());
    for (const pair of node.body) this.assign(table, pair, depth);
    return table;
  }
}
