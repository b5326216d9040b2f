// Makefiles and justfiles, as far as their usual forms go.
import type { Source } from '../../model/source.ts';
import type { Process } from '../process/process.ts';
import { literal } from '../process/values.ts';

/** Names, a colon and what must run first, and then a `;` or indented lines. */
const RULE = /^@?([\w.$(][^:=#\n]{0,200})::?(?![=:])([^;\n]*)(?:;(.*))?((?:\n(?:[ \t].*|#.*|(?=\n)))*)/gm;
const VARIABLE = /^(?:export +)?(\w+) *(?:[:?+]{0,2}|(!))= *(.*)/gm;
const INCLUDE = /^(?:-?include|import\??) +['"]?([^\s'"]+)/gm;
const MOST_FILES = 20;

function withIncluded(process: Process, first: Source): Set<Source> {
  const sources = new Set([first]);
  for (const source of sources)
    for (const [, file = ''] of source.text.matchAll(INCLUDE)) {
      const included = sources.size < MOST_FILES && process.source(file);
      if (included) sources.add(included);
    }
  return sources;
}

/** Runs the recipes that are asked for, or else the first, each after those that it depends on. */
export function runRecipes(process: Process, tool: string, first: Source, asked: readonly string[]): void {
  const sources = [...withIncluded(process, first)];
  const matches = (pattern: RegExp) =>
    sources.flatMap((source) => {
      // A continued line keeps its length, so that offsets hold.
      const text = source.text.replace(/\\\r?\n|\r/g, (end) => ' '.repeat(end.length));
      return [...text.matchAll(pattern)].map((match) => [source.span(match.index, match[0].length), match] as const);
    });
  const definitions = matches(VARIABLE);
  const variables = new Map([
    ['MAKE', 'make'],
    ...definitions.map(([, [, name = '', , value = '']]) => [name, value] as const),
  ]);
  const reference = tool === 'make' ? /\$\$|\$[({](\w+)[)}]|\$\(shell /g : /\{\{ *(\w+) *\}\}/g;
  const expand = (text: string, depth = 0): string =>
    text.replace(reference, (whole, name?: string) => {
      if (!name) return whole === '$$' ? '$' : '$(';
      const value = depth < 3 ? variables.get(name) : undefined;
      process.trace.budget.spend(value?.length ?? 0, 'characters');
      return value === undefined
        ? `\${${name}}`
        : expand(tool === 'make' ? value : value.replace(/^["']|["']$/g, ''), depth + 1);
    });

  // These run as the file is read, whichever recipe is asked for.
  for (const [span, [, , isCommand, value = '']] of definitions)
    if (isCommand || /\$\(shell |^`/.test(value))
      process.at(undefined, span).runCode('shell', literal(isCommand ? expand(value) : `: ${expand(value)}`));

  const rules = matches(RULE).map(([span, [, names = '', needs = '', inline = '', body = '']]) => ({
    names: expand(names)
      .trim()
      .split(/\s+/)
      .slice(0, tool === 'make' ? undefined : 1),
    needs: expand(needs.replace(/#.*/, '')).split(/[\s|()&]+/),
    lines: `${inline}${body}`.replace(/^[ \t]+[@+-]*/gm, ''),
    span,
  }));
  const run = (target: string): void => {
    if (!process.trace.isNew(first.path, 'recipe', target)) return;
    process.trace.budget.spend(rules.length, 'tokens');
    for (const { needs, lines, span } of rules.filter(({ names }) => names.includes(target))) {
      process.trace.budget.nested(() => needs.filter(Boolean).forEach(run));
      const script = expand(lines.replaceAll('$@', () => target));
      const isOneShell = /^\s*#!/.test(script) || first.text.includes('.ONESHELL');
      for (const line of isOneShell ? [script] : script.split('\n').filter(Boolean))
        process.at(undefined, span).runCode('shell', literal(line));
    }
  };
  const named = asked.filter((word) => rules.some(({ names }) => names.includes(word)));
  const usual =
    /^\.DEFAULT_GOAL *:?= *(\S+)/m.exec(first.text)?.[1] ??
    rules.find(({ names }) => !names[0]?.startsWith('.'))?.names[0];
  for (const target of named.length > 0 || !usual ? named : [usual]) run(target);
}
