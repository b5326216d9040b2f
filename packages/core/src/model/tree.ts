import { LIMITS } from './limits.ts';
import type { Problem, Source, Span } from './source.ts';

export type Scalar = string | number | boolean | null;
export type Json = Scalar | readonly Json[] | { readonly [key: string]: Json };

/** Liberties that some readers of a format take and others refuse. */
export type Leniency = 'comments' | 'trailing commas' | 'a byte order mark' | 'UTF-16';

export interface Document {
  readonly root: Node;
  readonly problems: readonly Problem[];
  readonly leniencies: readonly Leniency[];
}

/**
 * A positioned value of any format. Looking up what is not there gives a node whose `value` is undefined,
 * so a reader states the shape it wants and an odd entry simply yields nothing.
 */
export class Node implements Span {
  /** Where the key stands, for a member of an object. */
  key: Span | undefined;
  readonly source: Source;
  readonly offset: number;
  readonly length: number;

  /** Of duplicate keys a map holds the last, as every client does. */
  constructor(
    span: Span,
    readonly value: Scalar | Node[] | Map<string, Node> | undefined,
  ) {
    ({ source: this.source, offset: this.offset, length: this.length } = span);
  }

  get exists(): boolean {
    return this.value !== undefined;
  }

  get isObject(): boolean {
    return this.value instanceof Map;
  }

  get isArray(): boolean {
    return Array.isArray(this.value);
  }

  get string(): string | undefined {
    return typeof this.value === 'string' ? this.value : undefined;
  }

  /** A string, or a number or boolean where a string belongs. */
  get text(): string | undefined {
    const { value } = this;
    return typeof value === 'object' || value === undefined ? undefined : String(value);
  }

  /** An array's items. A lone value counts as a list of one. */
  get items(): readonly Node[] {
    if (Array.isArray(this.value)) return this.value;
    return this.value === undefined || this.value === null ? [] : [this];
  }

  /** An object's members, or an array's items under their indexes, as `Object.entries` gives them to a client. */
  get entries(): [string, Node][] {
    if (this.value instanceof Map) return [...this.value];
    return Array.isArray(this.value) ? this.value.map((item, index) => [String(index), item]) : [];
  }

  get(...keys: readonly string[]): Node {
    return keys.reduce<Node>((node, key) => memberOf(node, key) ?? new Node(node, undefined), this);
  }

  toJson(): Json {
    if (this.isObject) return Object.fromEntries(this.entries.map(([key, node]) => [key, node.toJson()]));
    return Array.isArray(this.value) ? this.value.map((item) => item.toJson()) : ((this.value ?? null) as Scalar);
  }
}

/** VS Code's and Cursor's parsers turn a `__proto__` member into the prototype, so its members count too. */
function memberOf(node: Node | undefined, key: string): Node | undefined {
  if (Array.isArray(node?.value)) return /^\d+$/.test(key) ? node.value[Number(key)] : undefined;
  return node?.value instanceof Map ? (node.value.get(key) ?? memberOf(node.value.get('__proto__'), key)) : undefined;
}

export const absent = (source: Source): Node => new Node(source.span(0, 0), undefined);

export const tooDeep = (span: Span): Problem => ({
  span,
  cause: 'limit',
  message: `it is nested deeper than the limit of ${LIMITS.depth} levels`,
});

/** Each text below a table, with the keys that lead to it. */
export const textsBelow = (node: Node, keys = ''): (readonly [keys: string, text: string])[] =>
  node.string === undefined
    ? node.entries.flatMap(([key, member]) => textsBelow(member, `${keys}.${key}`))
    : [[keys, node.string]];
