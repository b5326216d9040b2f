import { parseXml as parseElements, type XmlElement } from '@rgrove/parse-xml';
import { isRecord } from '../model/collections.ts';
import { LIMITS } from '../model/limits.ts';
import type { Source } from '../model/source.ts';
import { absent, type Document, Node, tooDeep } from '../model/tree.ts';

/** An element becomes an object with its attributes, and a list of children under each `<name>`. Text is left out. */
function nodeOf(source: Source, element: XmlElement, depth: number): Node {
  if (depth > LIMITS.depth) throw new RangeError();
  const span = source.span(element.start, element.end - element.start);
  const members = new Map(Object.entries(element.attributes).map(([name, text]) => [name, new Node(span, text)]));
  for (const child of element.children) {
    if (!('attributes' in child)) continue;
    const list = members.get(`<${child.name}>`) ?? new Node(span, []);
    members.set(`<${child.name}>`, list);
    (list.value as Node[]).push(nodeOf(source, child, depth + 1));
  }
  return new Node(span, members);
}

export function parseXml(source: Source): Document {
  try {
    const { root } = parseElements(source.text, { includeOffsets: true });
    return { root: root ? nodeOf(source, root, 0) : absent(source), problems: [], leniencies: [] };
  } catch (error) {
    // The library's message quotes the file.
    const span = source.span(isRecord(error) && typeof error.pos === 'number' ? error.pos : 0, 0);
    const problem =
      error instanceof RangeError
        ? tooDeep(span)
        : ({ span, cause: 'syntax', message: 'it is not valid XML' } as const);
    return { root: absent(source), problems: [problem], leniencies: [] };
  }
}

/** The element's descendants of this name, outermost only. */
export function elementsNamed(element: Node, name: string): Node[] {
  return element.entries.flatMap(([key, children]) =>
    key === `<${name}>`
      ? children.items
      : key.startsWith('<')
        ? children.items.flatMap((child) => elementsNamed(child, name))
        : [],
  );
}
