// Edits to JSON with comments. jsonc-parser's own edits reformat the neighbours and drop their comments;
// these touch nothing else, so removing what was inserted gives back the same bytes.

import { uniqueBy } from '../model/collections.ts';
import type { Json, Node } from '../model/tree.ts';
import { visibleJson } from '../text/visible.ts';
import { Token, tokens } from './json.ts';

const isComment = (kind: number): boolean => kind === Token.lineComment || kind === Token.blockComment;
const isTrivia = (kind: number): boolean => isComment(kind) || kind === Token.space || kind === Token.lineBreak;
const splice = (text: string, start: number, end: number, insert = ''): string =>
  text.slice(0, start) + insert + text.slice(end);

/** The value may be a folder's text, which must stay visible in the user's file too. */
const oneLine = (value: Json): string => visibleJson(value, 0);

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function layoutOf(text: string): { eol: string; step: string } {
  return { eol: text.includes('\r\n') ? '\r\n' : '\n', step: /^[ \t]+(?=")/m.exec(text)?.[0] ?? '    ' };
}

/** An item of a list takes one line; what holds it is spread out. */
function format(value: Json, lineStart: string, step: string): string {
  if (typeof value !== 'object' || value === null) return oneLine(value);
  const inner = lineStart + step;
  const list = Array.isArray(value);
  const members = Object.entries(value).map(([key, item]) =>
    list ? oneLine(item) : `${oneLine(key)}: ${format(item, inner, step)}`,
  );
  const body = members.length === 0 ? '' : inner + members.join(`,${inner}`) + lineStart;
  return list ? `[${body}]` : `{${body}}`;
}

/** Inserts at the start of the container, where no neighbour needs a new comma. */
function prepend(container: Node, members: (lineStart: string, step: string) => string[]): string {
  const { text } = container.source;
  const { eol, step } = layoutOf(text);
  let at = container.offset + 1;
  for (const { kind, end } of tokens(text, at)) {
    if (isComment(kind)) at = end;
    else if (kind !== Token.space) break;
  }
  const lineStart = eol + indentAt(text, container.offset) + step;
  const comma = container.entries.length > 0 ? ',' : '';
  return splice(text, at, at, lineStart + members(lineStart, step).join(`,${lineStart}`) + comma);
}

export function prependItems(array: Node, items: readonly Json[]): string {
  return items.length === 0 ? array.source.text : prepend(array, () => items.map((item) => oneLine(item)));
}

export function setMember(object: Node, key: string, value: Json): string {
  const present = object.get(key);
  if (!present.exists)
    return prepend(object, (lineStart, step) => [`${oneLine(key)}: ${format(value, lineStart, step)}`]);
  const { text } = object.source;
  const { eol, step } = layoutOf(text);
  const written = format(value, eol + indentAt(text, present.offset), step);
  return splice(text, present.offset, present.offset + present.length, written);
}

/** What is left of the text on both sides of a member that goes. The last member takes the comma before it along. */
function closedGap(before: string, after: string): string {
  const leading = [...tokens(before)];
  const next = [...tokens(after)].find(({ kind }) => !isTrivia(kind));
  const commaAfter = next?.kind === Token.comma ? next : undefined;
  const rest = commaAfter ? splice(after, commaAfter.start, commaAfter.end) : after;
  const previous = leading.findLast(({ kind }) => kind !== Token.space && kind !== Token.lineBreak);
  // The line break that ends a comment must stay when something follows on this line.
  const keepBreak = previous?.kind === Token.lineComment && !/^[ \t]*[\r\n]/.test(rest);
  const kept = keepBreak ? before : before.slice(0, previous?.end ?? 0);
  const last = leading.findLast(({ kind }) => !isTrivia(kind));
  return (!commaAfter && last?.kind === Token.comma ? splice(kept, last.start, last.end) : kept) + rest;
}

/** Removes members of an object or items of an array, each with its comma and the white space before it. */
export function removeMembers(container: Node, members: readonly Node[]): string {
  const { text } = container.source;
  if (members.length === 0) return text;
  const unwanted = new Set(members);
  // A member can lie inside `__proto__`, which therefore counts as a part of the gaps.
  const others = container.entries.flatMap(([name, member]) => (name === '__proto__' ? [] : member));
  const all = uniqueBy([...members, ...others], ({ offset }) => `${offset}`).sort((a, b) => b.offset - a.offset);
  const endOf = (member: Node | undefined): number => (member ? member.offset + member.length : container.offset + 1);
  const closer = container.offset + container.length - 1;
  // From the end backwards: `gap` is what follows the member at hand, and `done` all that follows the gap.
  let [gap, done] = [text.slice(endOf(all[0]), closer), text.slice(closer)];
  for (const [index, member] of all.entries()) {
    const start = (member.key ?? member).offset;
    const before = text.slice(endOf(all[index + 1]), start);
    if (unwanted.has(member)) gap = closedGap(before, gap);
    else [gap, done] = [before, text.slice(start, endOf(member)) + gap + done];
  }
  return text.slice(0, container.offset + 1) + gap + done;
}

export const removeItems = (array: Node, isUnwanted: (item: Node) => boolean): string =>
  removeMembers(array, array.items.filter(isUnwanted));
