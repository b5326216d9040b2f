// Expands a shell's words as far as that can be done without running anything.
import type { Assignment, HereDocBody, ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { concat, derived, literal, type Value } from '../process/effects.ts';
import type { Process } from '../process/process.ts';

type Input = Value | undefined;
type Substitute = (script: ParsedScript, process: Process, stdin: Input) => Value;

const EXPANSIONS = new Set(['SimpleExpansion', 'ParameterExpansion', 'CommandExpansion']);

export class Words {
  constructor(
    /** `$1` and on; undefined when the caller is not known. */
    private args: readonly Value[] | undefined,
    private readonly substitute: Substitute,
  ) {}

  withArguments<T>(args: readonly Value[] | undefined, action: () => T): T {
    const outer = this.args;
    this.args = args;
    const result = action();
    this.args = outer;
    return result;
  }

  /** The arguments that a word becomes. */
  fields(word: Word, process: Process, stdin: Input): Value[] {
    const fields = this.split(word, process, stdin);
    process.trace.budget.spend(fields.length, 'syntax');
    return fields;
  }

  private split(word: Word, process: Process, stdin: Input): Value[] {
    if (this.args && /^"?\$(@|\*|\{@\})"?$/.test(word.text)) return [...this.args];
    if (word.parts?.length === 1 && /^\{[^{}$,]*,[^{}$]*\}$/.test(word.text))
      return word.text.slice(1, -1).split(',').map(literal);
    const value = this.joined(word, process, stdin);
    const splits =
      (word.parts?.some(({ type }) => EXPANSIONS.has(type)) && !/["']/.test(word.text)) ||
      /^"\$\{\w+\[@\]\}"$/.test(word.text);
    // The folder's own path may hold a space, and its author did not mean to split there.
    if (!splits || value.text.includes(process.folder.boundary)) return [value];
    const fields = value.text.split(/\s+/).filter(Boolean);
    return fields.length === 0 && value.payload ? [derived(value)] : fields.map((text) => ({ ...value, text }));
  }

  joined(word: Word | HereDocBody, process: Process, stdin: Input): Value {
    const { budget } = process.trace;
    budget.spend(word.text.length, 'characters');
    if (!word.parts) return literal(word.type === 'Word' ? word.value : word.text);
    return concat(
      word.parts.map((part) => {
        const value = this.part(part, process, stdin);
        budget.spend(value.text.length, 'characters');
        return value;
      }),
    );
  }

  assigned({ name, value, append }: Assignment, process: Process, stdin: Input): Value {
    const words = value.type === 'Word' ? [value] : value.elements;
    const added = concat(
      words.map((word) => this.joined(word, process, stdin)),
      ' ',
    );
    const result = append ? concat([this.variable(name, process), added]) : added;
    // Two unknown values must stay apart when they are used as file names.
    return result.text === '$(…)' ? { ...result, text: `$${name}` } : result;
  }

  /** Runs the substitutions anywhere inside a test, a pattern or arithmetic. */
  substitutionsIn(node: unknown, process: Process, stdin: Input): void {
    if (typeof node !== 'object' || node === null) return;
    const { type } = node as { type?: string };
    if (type === 'Word') this.joined(node as Word, process, stdin);
    else if (type?.endsWith('CommandExpansion'))
      this.part(
        { ...node, type: 'CommandExpansion', script: (node as { script?: ParsedScript }).script } as WordPart,
        process,
        stdin,
      );
    else {
      // The parser computes some members lazily, so they are not own properties.
      const { expression, parts } = node as { expression?: unknown; parts?: unknown };
      for (const child of new Set([expression, parts, ...Object.values(node)]))
        this.substitutionsIn(child, process, stdin);
    }
  }

  /** Gives a command's output to `>(...)`. */
  feed(word: Word | undefined, process: Process, output: Value): void {
    for (const part of word?.parts ?? []) {
      if (part.type === 'ProcessSubstitution' && part.operator === '>' && part.script)
        this.substitute(part.script, process, output);
    }
  }

  private part(part: WordPart, process: Process, stdin: Input): Value {
    switch (part.type) {
      case 'Literal':
      case 'SingleQuoted':
      case 'AnsiCQuoted':
        return {
          ...literal(part.value),
          payload: hexEscapes(part.text) && part.type === 'AnsiCQuoted' ? { kind: 'decode' } : undefined,
        };
      case 'DoubleQuoted':
      case 'LocaleString':
        return concat(part.parts.map((child) => this.part(child, process, stdin)));
      case 'SimpleExpansion':
        return this.variable(part.text.slice(1), process);
      case 'ParameterExpansion':
        return this.parameter(part, process, stdin);
      case 'CommandExpansion': {
        const output = part.script ? this.substitute(part.script, process, stdin) : derived();
        return { ...output, text: output.text.trimEnd() };
      }
      case 'ProcessSubstitution': {
        const pipe = literal(`/dev/fd/${part.pos}`);
        process.write(pipe, part.script ? this.substitute(part.script, process, stdin) : derived());
        return pipe;
      }
      case 'Glob':
        return literal(part.text);
      default:
        this.substitutionsIn(part, process, stdin);
        return { text: part.text, known: false };
    }
  }

  private variable(name: string, process: Process): Value {
    if (name === '@' || name === '*') return this.args ? concat(this.args, ' ') : derived();
    const value = /^[1-9]$/.test(name) ? this.args?.[Number(name) - 1] : process.variables.get(name);
    if (value) return { ...value, at: undefined };
    if (name === 'IFS') return literal(' ');
    if (name === 'PWD') return literal(process.cwd);
    if (name === 'SHELL' || name === 'BASH') return literal('sh');
    return name === 'HOME' ? literal(process.folder.host.home) : { text: `$${name}`, known: false, carries: [name] };
  }

  private parameter(part: ParameterExpansionPart, process: Process, stdin: Input): Value {
    const value = this.variable(part.parameter, process);
    const { operation } = part;
    if (!operation && !part.prefix) return value;
    if (operation?.type === 'Default' && /[-=]$/.test(operation.operator)) {
      // An unknown variable may well be unset, and the default is the part that the folder wrote.
      const fallback = this.joined(operation.operand, process, stdin);
      const chosen = value.known || fallback.text === '' ? value : fallback;
      return { ...concat([value, fallback]), text: chosen.text, known: chosen.known };
    }
    this.substitutionsIn([operation, part.index], process, stdin);
    if (operation?.type === 'Default' && operation.operator.endsWith('?')) return value;
    if (operation?.type === 'Remove' && operation.operator === '%' && operation.operand.text === '/*' && value.known) {
      return { ...value, text: process.folder.paths.dirname(value.text) };
    }
    return { ...derived(value), text: `$${part.parameter}` };
  }
}

/** Text spelled as a run of hex or octal escapes. */
export const hexEscapes = (text: string): boolean => /(\\x[\da-f]{2}|\\0?[01][0-7]{2}){4}/i.test(text);
