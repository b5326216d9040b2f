import { memoize, memoizeWeakly } from '../model/memoize.ts';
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
  'utf-16le': ['UTF-16'],
  'utf-16be': ['UTF-16'],
};

/** It tells more than the parser's complaint would. */
function likelyCause(text: string): string | undefined {
  if (text.slice(0, 2).includes('\0')) return 'it starts with a NUL byte, as UTF-16 without a byte order mark does';
  return /^<{7} /m.test(text) && /^>{7} /m.test(text) ? 'it holds the markers of a merge conflict' : undefined;
}

const parserOf = memoizeWeakly((source: Source) =>
  memoize((syntax: Syntax): Document => {
    const document = PARSERS[syntax](source);
    const cause = document.problems.length > 0 ? likelyCause(source.text) : undefined;
    const problems = document.problems.map((problem) =>
      cause && problem.cause === 'syntax' ? { ...problem, message: cause } : problem,
    );
    return { ...document, problems, leniencies: [...document.leniencies, ...ENCODING_LENIENCIES[source.encoding]] };
  }),
);

/** Parses leniently, once per source. Who would accept the file is for each client to say. */
export const parse = (source: Source, syntax: Syntax): Document => parserOf(source)(syntax);

/** For a config that may have any of the three forms. One with no ending is YAML, which takes most JSON too. */
export const syntaxOfName = (name: string): Syntax =>
  name.endsWith('.toml') ? 'toml' : /\.jsonc?$/.test(name) ? 'json' : 'yaml';
