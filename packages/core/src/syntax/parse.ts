import { parseFrontMatter } from './front-matter.ts';
import { parseJson } from './json.ts';
import type { Source } from './source.ts';
import { parseToml } from './toml.ts';
import { type Document, Node, type Quirk } from './tree.ts';
import { parseYaml } from './yaml.ts';

const PARSERS = {
  json: parseJson,
  toml: parseToml,
  yaml: (source: Source) => parseYaml(source),
  'front-matter': parseFrontMatter,
  /** The whole file as one string: code, or a format that its client file reads itself. */
  text: (source: Source): Document => ({ root: new Node(source.span(0, 0), source.text), problems: [], quirks: [] }),
};

export type Syntax = keyof typeof PARSERS;

const ENCODING_QUIRKS: Record<Source['encoding'], Quirk[]> = {
  'utf-8': [],
  'utf-8-bom': ['a byte order mark'],
  'utf-16': ['UTF-16'],
};

const parsed = new WeakMap<Source, Partial<Record<Syntax, Document>>>();

/** Parses leniently, once per source. Who would accept the file is for each client to say. */
export function parse(source: Source, syntax: Syntax): Document {
  const documents = parsed.get(source) ?? {};
  parsed.set(source, documents);
  if (!documents[syntax]) {
    const document = PARSERS[syntax](source);
    documents[syntax] = { ...document, quirks: [...document.quirks, ...ENCODING_QUIRKS[source.encoding]] };
  }
  return documents[syntax];
}
