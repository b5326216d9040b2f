import { createScanner, printParseErrorCode, visit } from 'jsonc-parser';
import { LIMITS } from '../model/limits.ts';
import type { Problem, Source, Span } from '../model/source.ts';
import { absent, type Document, type Leniency, Node, type Scalar, tooDeep } from '../model/tree.ts';

/** jsonc-parser's SyntaxKind, which is a const enum that cannot be imported. */
export const Token = {
  openBrace: 1,
  closeBrace: 2,
  openBracket: 3,
  closeBracket: 4,
  comma: 5,
  lineComment: 12,
  blockComment: 13,
  lineBreak: 14,
  space: 15,
  unknown: 16,
  end: 17,
} as const;

/** VS Code takes these for white space and line ends. jsonc-parser does not. */
const ODD_SPACE = /[\v\f\u00a0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]/g;
const ODD_LINE_END = /[\u2028\u2029]/g;

export function* tokens(text: string, from = 0): Generator<{ kind: number; start: number; end: number }> {
  const scanner = createScanner(text);
  scanner.setPosition(from);
  for (let kind: number = scanner.scan(); kind !== Token.end; kind = scanner.scan()) {
    yield { kind, start: scanner.getTokenOffset(), end: scanner.getPosition() };
  }
}

export function parseJson(source: Source): Document {
  const problems: Problem[] = [];
  const { text, leniencies } = checkTokens(source, withPlainSpace(source, problems), problems);
  return { root: treeOf(source, text, problems), problems, leniencies };
}

/** The text as VS Code reads it, with every offset kept. */
function withPlainSpace(source: Source, problems: Problem[]): string {
  if (source.text.search(ODD_SPACE) < 0) return source.text;
  let plain = '';
  for (const { kind, start, end } of tokens(source.text)) {
    const token = source.text.slice(start, end);
    if (kind === Token.lineComment && token.search(ODD_LINE_END) >= 0) {
      const message = 'a comment holds a Unicode line separator, which ends the comment for some programs only';
      problems.push({ span: source.span(start, end - start), cause: 'ambiguous', message });
      return source.text.replace(ODD_LINE_END, '\n');
    }
    plain += kind === Token.unknown ? token.replace(ODD_SPACE, ' ') : token;
  }
  return plain;
}

const tooManyValues = (span: Span): Problem => ({
  span,
  cause: 'limit',
  message: `it holds more than the limit of ${LIMITS.jsonValues} values`,
});

/** Notes the leniencies, and cuts the text where its depth would overflow the parser's stack, or its values the memory. */
function checkTokens(source: Source, text: string, problems: Problem[]): { text: string; leniencies: Leniency[] } {
  const leniencies = new Set<Leniency>();
  const closers: number[] = [];
  let previous = 0;
  let values = 0;
  const scanner = createScanner(text);
  for (let kind: number = scanner.scan(); kind !== Token.end; kind = scanner.scan()) {
    if (kind === Token.space || kind === Token.lineBreak) continue;
    if (kind === Token.lineComment || kind === Token.blockComment) {
      leniencies.add('comments');
      continue;
    }
    if (kind === Token.openBrace || kind === Token.openBracket) {
      closers.push(kind === Token.openBrace ? Token.closeBrace : Token.closeBracket);
    } else if (kind === closers.at(-1)) {
      closers.pop();
      if (previous === Token.comma) leniencies.add('trailing commas');
    }
    if (kind === Token.comma || kind === Token.openBrace || kind === Token.openBracket) values++;
    if (closers.length > LIMITS.depth || values > LIMITS.jsonValues) {
      const start = scanner.getTokenOffset();
      problems.push((values > LIMITS.jsonValues ? tooManyValues : tooDeep)(source.span(start, 1)));
      return { text: text.slice(0, start), leniencies: [...leniencies] };
    }
    previous = kind;
  }
  return { text, leniencies: [...leniencies] };
}

/** Built from the parser's events, since its own tree would double the memory that a large file takes. */
function treeOf(source: Source, text: string, problems: Problem[]): Node {
  const open: { offset: number; value: Node[] | Map<string, Node>; key?: { name: string; span: Span } }[] = [];
  let root: Node | undefined;
  const add = (node: Node): void => {
    const parent = open.at(-1);
    if (!parent) root ??= node;
    else if (Array.isArray(parent.value)) parent.value.push(node);
    else if (parent.key) {
      node.key = parent.key.span;
      parent.value.set(parent.key.name, node);
    }
  };
  const close = (offset: number, length: number): void => {
    const done = open.pop();
    if (!done) return;
    // A list that has grown by `push` keeps room for 16 more items, and its copy does not.
    const value = Array.isArray(done.value) ? done.value.slice() : done.value;
    add(new Node(source.span(done.offset, offset + length - done.offset), value));
  };
  visit(
    text,
    {
      onObjectBegin: (offset) => void open.push({ offset, value: new Map() }),
      onArrayBegin: (offset) => void open.push({ offset, value: [] }),
      onObjectEnd: close,
      onArrayEnd: close,
      onObjectProperty(name, offset, length) {
        const parent = open.at(-1);
        if (parent) parent.key = { name, span: source.span(offset, length) };
      },
      onLiteralValue: (value: Scalar, offset, length) => add(new Node(source.span(offset, length), value)),
      onError(code, offset, length) {
        if (problems.length > 0) return;
        const what = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        problems.push({
          span: source.span(offset, length),
          cause: 'syntax',
          message: `it is not valid JSON (${what.toLowerCase()})`,
        });
      },
    },
    { allowTrailingComma: true, allowEmptyContent: true },
  );
  return root ?? absent(source);
}
