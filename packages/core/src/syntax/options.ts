// A command line's options and operands. The binder's words are text, and the rules' are values that hold it.
type Argument = string | { readonly text: string };

export class Parsed<W> {
  /** A name has its dashes. */
  readonly options: { readonly name: string; readonly value: W }[] = [];
  readonly operands: W[] = [];

  all(...names: readonly string[]): W[] {
    return this.options.filter(({ name }) => names.includes(name)).map(({ value }) => value);
  }

  last(...names: readonly string[]): W | undefined {
    return this.all(...names).at(-1);
  }

  /** Any other option could undo it, as `--no-check` does `--check`, unless its name and value together are `harmless`. */
  hasOnly(names: readonly string[], harmless?: RegExp): boolean {
    const spelling = ({ name, value }: (typeof this.options)[number]): string =>
      name + (typeof value === 'string' ? value : (value as { text: string }).text);
    return (
      this.has(...names) && this.options.every((each) => names.includes(each.name) || harmless?.test(spelling(each)))
    );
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
export function parseOptions<W extends Argument>(
  args: readonly W[],
  { valued, mixed = false, final }: Grammar,
): Parsed<W> {
  const parsed = new Parsed<W>();
  let open = true;
  for (let index = 0; index < args.length; index++) {
    const arg = args[index] as W;
    const text = typeof arg === 'string' ? arg : arg.text;
    const part = (rest = ''): W => (typeof arg === 'string' ? rest : { ...(arg as object), text: rest }) as W;
    const add = (name: string, attached: string | undefined): void => {
      const separate = attached === undefined && valued.has(name) ? args[++index] : undefined;
      parsed.options.push({ name, value: separate ?? part(attached) });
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
