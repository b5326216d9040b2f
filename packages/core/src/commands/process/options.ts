import { literal, type Value } from './effects.ts';

export interface Option {
  /** With its dashes. */
  readonly name: string;
  readonly value: Value;
}

export class Parsed {
  readonly options: Option[] = [];
  readonly operands: Value[] = [];

  all(...names: readonly string[]): Value[] {
    return this.options.filter(({ name }) => names.includes(name)).map(({ value }) => value);
  }

  last(...names: readonly string[]): Value | undefined {
    return this.all(...names).at(-1);
  }

  has(...names: readonly string[]): boolean {
    return this.all(...names).length > 0;
  }
}

interface Grammar {
  /** The options that take a value. */
  readonly valued: { has(name: string): boolean };
  /** Options may follow operands. Otherwise the first operand starts another program's command line. */
  readonly mixed?: boolean;
  /** Options after which everything is an operand. */
  readonly final?: ReadonlySet<string>;
}

/** getopt's conventions: `-ab`, `-ovalue`, `--name=value` and `--`. */
export function parseOptions(args: readonly Value[], { valued, mixed = false, final }: Grammar): Parsed {
  const parsed = new Parsed();
  let open = true;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] ?? literal('');
    const { text } = arg;
    const add = (name: string, attached: string | undefined): void => {
      const separate = attached === undefined && valued.has(name) ? args[++index] : undefined;
      parsed.options.push({ name, value: separate ?? { ...arg, text: attached ?? '' } });
      if (final?.has(name)) open = false;
    };
    if (!open || !text.startsWith('-') || text === '-') {
      parsed.operands.push(arg);
      open &&= mixed;
    } else if (text === '--') open = false;
    else if (text.startsWith('--') || valued.has(text)) {
      const equals = text.indexOf('=');
      if (equals < 0) add(text, undefined);
      else add(text.slice(0, equals), text.slice(equals + 1));
    } else {
      for (let at = 1; at < text.length; at++) {
        const name = `-${text.charAt(at)}`;
        add(name, valued.has(name) && at + 1 < text.length ? text.slice(at + 1).replace(/^=/, '') : undefined);
        if (valued.has(name)) break;
      }
    }
  }
  return parsed;
}
