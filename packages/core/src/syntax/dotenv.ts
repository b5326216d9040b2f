import { parse } from 'dotenv';
import { memoizeWeakly } from '../model/memoize.ts';
import type { Source, Span } from '../model/source.ts';

export interface Assignment {
  readonly name: string;
  readonly text: string;
  readonly span: Span;
}

/** Every launch of a project may read the same file. */
export const parseDotenv = memoizeWeakly((source: Source): Assignment[] => {
  // The library gives no positions, so each name is placed at its last assignment.
  const places = new Map<string, number>();
  for (const match of source.text.matchAll(/^([ \t]*(?:export[ \t]+)?)([\w.-]+)(?=\s*[=:])/gm)) {
    places.set(match[2] ?? '', match.index + (match[1]?.length ?? 0));
  }
  // The default parser gives the same values, but is quadratic in blank lines.
  return Object.entries(parse(source.text, { fast: true })).map(([name, text]) => ({
    name,
    text,
    span: source.span(places.get(name) ?? 0, name.length),
  }));
});
