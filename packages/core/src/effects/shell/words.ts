// Expands a shell's words as far as that can be done without running anything.

import type { Assignment, HereDocBody, ParameterExpansionPart, ParsedScript, Word, WordPart } from 'unbash';
import { BREAK, spaced } from '../../syntax/shell.ts';
import type { Process } from '../process/process.ts';
import {
  concat,
  decoded,
  derived,
  either,
  type Input,
  literal,
  NOTHING,
  optionsOf,
  plainStart,
  UNKNOWN,
  type Value,
  withText,
} from '../process/values.ts';

type AnyNode = { type?: string; script?: ParsedScript; expression?: unknown; parts?: unknown };
type Substitute = (script: ParsedScript, process: Process, stdin: Input) => Value;

const EXPANSIONS = new Set(['SimpleExpansion', 'ParameterExpansion', 'CommandExpansion']);

/** `"$@"` and `"${list[@]}"`, also with the guard that old shells need for an empty list. */
const ALL_ITEMS = /^"\$\{?(@)\}?"$|^"\$\{(\w+)\[@\](?::?-)?\}"$|^"?\$\{\w+\[@\]:?\+"\$\{(\w+)\[@\]\}"\}"?$/;

/** The positional parameters are one variable, so that a branch or a subshell treats them like any other. */
const ARGUMENTS = '@';
const lists = new WeakMap<Value, readonly Value[]>();

/** `$1` and on. Undefined when the caller is not known, or when they depend on a branch. */
export function argumentsOf(process: Process): readonly Value[] | undefined {
  const all = process.variables.get(ARGUMENTS);
  return all && lists.get(all);
}

/** Gives the way back to the earlier ones. */
export function setArguments(process: Process, args: readonly Value[] | undefined): () => void {
  const earlier = process.variables.get(ARGUMENTS) ?? NOTHING;
  const all = args ? { ...concat(args, BREAK) } : NOTHING;
  if (args) lists.set(all, args);
  process.variables.set(ARGUMENTS, all);
  return () => void process.variables.set(ARGUMENTS, earlier);
}

const expanded = (value: Value): Value => ({
  ...value,
  at: undefined,
  isUnexported: undefined,
  options: value.options?.map(expanded),
});

/** A variable that the launch does not set, and nothing else. */
const isOneVariable = ({ text, carries = [], options }: Value): boolean =>
  !options && carries.includes(/^\$\{?([A-Z_][A-Z\d_]*)\}?$/.exec(text)?.[1] ?? '');

export class Words {
  constructor(private readonly substitute: Substitute) {}

  /** The arguments that a word becomes, for each value that it can have. */
  fields(word: Word, process: Process, stdin: Input): Value[][] {
    const options = this.expand(word, process, stdin);
    process.trace.budget.spend(options.flat().length, 'syntax');
    return options;
  }

  private expand(word: Word, process: Process, stdin: Input): Value[][] {
    const args = /^"?\$(@|\*|\{@\})"?$/.test(word.text) && argumentsOf(process);
    if (args) return [args.map(expanded)];
    const [, before, list, after] = /^([^{}$"'`]*)\{([^{}$,]*,[^{}$]*)\}([^{}$"'`]*)$/.exec(word.text) ?? [];
    if (list) return [list.split(',').map((item) => literal(`${before}${item}${after}`))];
    const array = ALL_ITEMS.exec(word.text)?.slice(1).find(Boolean);
    const splits = array || (word.parts?.some(({ type }) => EXPANSIONS.has(type)) && !/["']/.test(word.text));
    const whole = array ? this.items(array, process) : this.joined(word, process, stdin);
    if (array) process.trace.budget.spend(whole.text.length, 'characters');
    return optionsOf(whole).map((value) => {
      // The folder's own path may hold a space, and its author did not mean to split there.
      const { boundary } = process.folder;
      const split = (text: string): string[] =>
        text
          .replaceAll(boundary, '\0')
          .trimStart()
          .split(array ? BREAK : /\s+/);
      const fields = splits ? split(value.text).filter(Boolean) : [value.text];
      if (fields.length === 0 && value.payload) return [derived(value)];
      // A downloaded or decoded argument does not make the program before it one.
      const plainFields = splits && value.payload ? split(plainStart(value)).length - 1 : 0;
      return fields.map((text, index) => ({
        ...value,
        text: text.replaceAll('\0', () => boundary),
        ...(index < plainFields && { payload: undefined, known: true }),
      }));
    });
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

  declared(word: Assignment, process: Process, stdin: Input): Value {
    return concat([literal(`${word.name}=`), this.assigned(word, process, stdin)]);
  }

  assigned({ name, value, append, index }: Assignment, process: Process, stdin: Input): Value {
    const itemsOf = (word: Word): Value => either(this.fields(word, process, stdin).map((all) => concat(all, BREAK)));
    const added = value.type === 'Word' ? [this.joined(value, process, stdin)] : value.elements.map(itemsOf);
    const earlier = append || index ? [this.items(name, process)] : [];
    const result = concat([...earlier, ...added], value.type === 'Word' && !index ? '' : BREAK);
    // Two unknown values must stay apart when they are used as file names.
    return result.text === UNKNOWN ? { ...result, text: `$${name}`, quote: undefined } : result;
  }

  /** Runs the substitutions anywhere inside a test, a pattern or arithmetic. */
  substitutionsIn(node: unknown, process: Process, stdin: Input): void {
    if (typeof node !== 'object' || node === null) return;
    // The parser computes some members lazily, so they are not own properties.
    const { type, script, expression, parts } = node as AnyNode;
    if (type === 'Word') this.joined(node as Word, process, stdin);
    else if (script && type?.endsWith('CommandExpansion')) this.substitute(script, process, stdin);
    else
      for (const child of new Set([expression, parts, ...Object.values(node)]))
        this.substitutionsIn(child, process, stdin);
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
        return literal(part.value);
      case 'AnsiCQuoted':
        return hexEscapes(part.text) ? decoded(literal(part.value)) : literal(part.value);
      case 'DoubleQuoted':
      case 'LocaleString':
        return concat(part.parts.map((child) => this.part(child, process, stdin)));
      case 'SimpleExpansion':
        return this.variable(part.text.slice(1), process);
      case 'ParameterExpansion':
        return this.parameter(part, process, stdin);
      case 'CommandExpansion': {
        const output = part.script ? this.substitute(part.script, process, stdin) : NOTHING;
        const quote = output.text === UNKNOWN ? part.text : undefined;
        return { ...withText(output, (text) => text.trimEnd()), quote };
      }
      case 'ProcessSubstitution': {
        const pipe = literal(`/dev/fd/6${part.pos}`);
        process.write(pipe, part.script ? this.substitute(part.script, process, stdin) : NOTHING);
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
    const value = this.items(name, process);
    const isArray = optionsOf(value).some(({ text }) => text.includes(BREAK));
    return isArray ? { ...withText(value, spaced), beforePayload: spaced(value.beforePayload ?? '') } : value;
  }

  private items(name: string, process: Process): Value {
    const args = argumentsOf(process);
    const isPositional = /^[1-9]$/.test(name);
    const value = isPositional ? args?.[Number(name) - 1] : process.variables.get(name === '*' ? ARGUMENTS : name);
    if (value) return expanded(value);
    if (isPositional && !args) return { ...derived(process.variables.get(ARGUMENTS)), text: `$${name}` };
    if (name === 'IFS') return literal(' ');
    if (name === 'PWD') return literal(process.cwd);
    if (name === 'SHELL' || name === 'BASH') return literal('sh');
    return name === 'HOME' ? literal(process.folder.host.home) : { text: `$${name}`, known: false, carries: [name] };
  }

  private parameter(part: ParameterExpansionPart, process: Process, stdin: Input): Value {
    const value = this.variable(part.parameter, process);
    const { operation } = part;
    const picks = part.index && !/^[@*]$/.test(part.index.text) && part.parameter !== 'BASH_SOURCE';
    const items = picks ? this.items(part.parameter, process).text.split(BREAK) : [];
    if (items.length > 1 || items[0]?.startsWith('['))
      return either(items.map((text) => ({ ...value, text: text.replace(/^\[.*?\]=/, ''), options: undefined })));
    if (!operation && !part.prefix) return value;
    if (operation?.type === 'Default' && /[-=]$/.test(operation.operator)) {
      // An unknown variable may well be unset, and the default is the part that the folder wrote.
      const fallback = this.joined(operation.operand, process, stdin);
      const isUnset =
        value.text === '' || (!value.known && (isOneVariable(value) || value.carries?.[0] === part.parameter));
      const options =
        fallback.text === '' || (value.known && !isUnset) ? [value] : isUnset ? [fallback] : [fallback, value];
      const chosen = { ...either(options), carries: concat([value, fallback]).carries };
      if (operation.operator.endsWith('=')) process.variables.set(part.parameter, chosen);
      return chosen;
    }
    this.substitutionsIn([operation, part.index], process, stdin);
    if (operation?.type === 'Default' && operation.operator.endsWith('?')) return value;
    if (operation?.type === 'Default') return either([this.joined(operation.operand, process, stdin), literal('')]);
    if (operation?.type === 'Remove' && value.known && !part.prefix) {
      const rest = without(value.text, operation.operator, operation.operand.text);
      // On Windows a script's own path has backslashes.
      if (operation.operand.text === '/*' && operation.operator === '%')
        return { ...value, text: process.folder.paths.dirname(value.text) };
      if (rest !== undefined) return { ...value, text: rest };
    }
    if (part.prefix === '#') return NOTHING;
    return { ...derived(value), text: `$${part.parameter}`, carries: part.prefix === '!' ? [] : value.carries };
  }
}

/** What is left when a prefix or a suffix is removed, for a pattern that is plain text with a `*` at its far end. */
function without(text: string, operator: string, pattern: string): string | undefined {
  const isPrefix = operator.startsWith('#');
  const [, before, plain = '', after] = /^(\*?)([\w./:@=-]+)(\*?)$/.exec(pattern) ?? [];
  if (plain === '' || (isPrefix ? after : before)) return undefined;
  const isWild = Boolean(before || after);
  if (!isWild && isPrefix) return text.startsWith(plain) ? text.slice(plain.length) : text;
  if (!isWild) return text.endsWith(plain) ? text.slice(0, -plain.length) : text;
  const index = isPrefix === (operator.length === 2) ? text.lastIndexOf(plain) : text.indexOf(plain);
  return index < 0 ? text : isPrefix ? text.slice(index + plain.length) : text.slice(0, index);
}

/** Text spelled as a run of hex or octal escapes. */
export const hexEscapes = (text: string): boolean => /(\\x[\da-f]{2}|\\0?[01][0-7]{2}){4}/i.test(text);
