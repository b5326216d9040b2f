import { isAlias, isMap, isScalar, isSeq, type ParsedNode, parseDocument, type YAMLMap } from 'yaml';
import { LIMITS } from '../limits.ts';
import type { Problem, Source, Span } from './source.ts';
import { absent, type Document, Node, tooDeep } from './tree.ts';

/** Aliases can double a document with every line. */
const EXPANDED_VALUES = 1_000_000;

/** `text` is the part of the file to parse, with its offsets kept. */
export function parseYaml(source: Source, text = source.text): Document {
  // The library's check for duplicate keys is quadratic.
  const { contents, errors } = parseDocument(text, { uniqueKeys: false, prettyErrors: false });
  const builder = new Builder(source);
  const root = contents ? builder.convert(contents, 0) : absent(source);
  const syntax = errors.slice(0, 1).map(
    ({ pos: [start, stop] }): Problem => ({
      span: source.span(start, stop - start),
      cause: 'syntax',
      message: 'it is not valid YAML',
    }),
  );
  return { root, problems: builder.problem ? [builder.problem] : syntax, quirks: [] };
}

class Builder {
  problem: Problem | undefined;
  private values = 0;
  private readonly anchors = new Map<string, ParsedNode>();

  constructor(private readonly source: Source) {}

  convert(node: ParsedNode, depth: number): Node {
    const span = this.span(node);
    if (depth > LIMITS.depth) this.problem ??= tooDeep(span);
    if (++this.values > EXPANDED_VALUES) {
      this.problem ??= {
        span,
        cause: 'limit',
        message: `its aliases expand past the limit of ${EXPANDED_VALUES} values`,
      };
    }
    if (this.problem) return new Node(span, null);
    if (isAlias(node)) {
      const target = this.anchors.get(node.source);
      return target ? this.convert(target, depth + 1) : new Node(span, null);
    }
    if (node.anchor) this.anchors.set(node.anchor, node);
    if (isMap(node)) return new Node(span, this.members(node, depth + 1));
    if (isSeq(node))
      return new Node(
        span,
        node.items.map((item) => this.convert(item, depth + 1)),
      );
    const { value } = node;
    const plain =
      typeof value === 'string' || typeof value === 'number' || typeof value === 'boolean' || value === null;
    return new Node(span, plain ? value : node.source);
  }

  private members(map: YAMLMap.Parsed, depth: number): Map<string, Node> {
    const members = new Map<string, Node>();
    for (const { key, value } of map.items) {
      if (!key || !value) continue;
      const name = this.convert(key, depth).text ?? '';
      const member = this.convert(value, depth);
      member.key = this.span(key);
      if (isScalar(key) && key.source === '<<') {
        for (const [merged, node] of member.items.flatMap((item) => item.entries)) {
          if (!members.has(merged)) members.set(merged, node);
        }
      } else members.set(name, member);
    }
    return members;
  }

  private span({ range }: ParsedNode): Span {
    return range ? this.source.span(range[0], range[1] - range[0]) : this.source.span(0, 0);
  }
}
