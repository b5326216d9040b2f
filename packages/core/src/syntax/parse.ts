import { memoize, memoizeWeakly } from '../model/helpers.ts';
import type { Source } from '../model/source.ts';
import { type Document, type Leniency, Node } from '../model/tree.ts';
import { parseFrontMatter } from './front-matter.ts';
import { parseJson } from './json.ts';
import { parseToml } from './toml.ts';
import { parseXml } from './xml.ts';
import { parseYaml } from './yaml.ts';

const PARSERS = {
  json: parseJson,
  toml: parseToml,
  yaml: (source: Source) => parseYaml(source),
  xml: parseXml,
  'front-matter': parseFrontMatter,
  /** The whole file as one string: code, or a format that its client file reads itself. */
  text: (source: Source): Document => ({
    root: new Node(source.span(0, 0), source.text),
    problems: [],
    leniencies: [],
  }),
};

export type Syntax = keyof typeof PARSERS;

const ENCODING_LENIENCIES: Record<Source['encoding'], Leniency[]> = {
  'utf-8': [],
  'utf-8-bom': ['a byte order mark'],
  'utf-16': ['UTF-16'],
};

const parserOf = memoizeWeakly((source: Source) =>
  memoize((syntax: Syntax): Document => {
    const document = PARSERS[syntax](source);
    return { ...document, leniencies: [...document.leniencies, ...ENCODING_LENIENCIES[source.encoding]] };
  }),
);

/** Parses leniently, once per source. Who would accept the file is for each client to say. */
export const parse = (source: Source, syntax: Syntax): Document => parserOf(source)(syntax);
