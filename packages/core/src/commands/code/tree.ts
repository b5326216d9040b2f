// One small syntax tree for JavaScript, TypeScript and Python. It keeps how data moves, and drops control flow.

export interface Place {
  readonly from: number;
  readonly to: number;
}

export type Entry = readonly [key: string | undefined, value: Expression];

export type Shape =
  | { readonly kind: 'text'; readonly value: string }
  | { readonly kind: 'number'; readonly value: string }
  /** Syntax that works like a function has a name that no program can declare, such as `import` or `/`. */
  | { readonly kind: 'name'; readonly name: string }
  | { readonly kind: 'member'; readonly object: Expression; readonly key: Expression }
  /** Python's keyword arguments are a final record. */
  | { readonly kind: 'call'; readonly callee: Expression; readonly args: readonly Expression[] }
  /** `join` concatenates, `either` is one of its parts, `fallback` is the first that has a value, and `other` runs its parts and depends on them somehow. */
  | { readonly kind: 'join' | 'list' | 'either' | 'fallback' | 'other'; readonly parts: readonly Expression[] }
  /** An object or a class. An entry with no key has a computed one, or is spread. */
  | { readonly kind: 'record'; readonly entries: readonly Entry[]; readonly role?: 'class' | 'keywords' }
  | ({ readonly kind: 'function'; readonly parameters: readonly Expression[] } & Body)
  /** A target is a name, a member, or a list or record of targets. Inside those, this gives a target a default. */
  | { readonly kind: 'assign'; readonly target: Expression; readonly value: Expression }
  /** `element` is any one of the things in its value. */
  | { readonly kind: 'return' | 'spread' | 'element'; readonly value: Expression };

export type Expression = Place & Shape;
export type ExpressionOf<K extends Expression['kind']> = Extract<Expression, { kind: K }>;

export interface Body {
  readonly statements: readonly Expression[];
  /** The names that it declares, and how often it gives each a value. */
  readonly names: ReadonlyMap<string, number>;
}

export interface ProgramTree extends Body {
  /** Names that get a value somewhere other than where they are declared. */
  readonly reassigned: ReadonlySet<string>;
  /** Names of lists that are added to at the end. */
  readonly extended: ReadonlySet<string>;
  /** Names of lists and records that are changed in any other way. */
  readonly altered: ReadonlySet<string>;
  /** Names that stand once where they are declared, and otherwise only where they are called. */
  readonly onlyCalled: ReadonlySet<string>;
  /** Part of the text could not be parsed, so the tree may lack some of what runs. */
  readonly isPartial: boolean;
}

const EXTENDS = /^(push|append|extend)$/;
const ALTERS = /^(unshift|shift|splice|insert|pop|remove|reverse|sort|fill|clear|update|setdefault)$/;

/** What both parsers need to make a tree. */
export class TreeBuilder {
  readonly reassigned = new Set<string>();
  readonly extended = new Set<string>();
  readonly altered = new Set<string>();
  isPartial = false;
  /** How often each name stands anywhere but in a call's first place. */
  private readonly uses = new Map<string, number>();
  private names = new Map<string, number>();

  node({ from, to }: Place, shape: Shape): Expression {
    return { from, to, ...shape };
  }

  text({ from, to }: Place, value: string): Expression {
    return { from, to, kind: 'text', value };
  }

  name({ from, to }: Place, name: string): Expression {
    this.uses.set(name, (this.uses.get(name) ?? 0) + 1);
    return { from, to, kind: 'name', name };
  }

  member(place: Place, object: Expression, key: Expression | string): Expression {
    return this.node(place, { kind: 'member', object, key: typeof key === 'string' ? this.text(place, key) : key });
  }

  call(place: Place, callee: Expression | string, args: readonly Expression[]): Expression {
    if (typeof callee === 'string') return this.call(place, this.name(place, callee), args);
    if (callee.kind === 'name') this.uses.set(callee.name, (this.uses.get(callee.name) ?? 0) - 1);
    if (callee.kind === 'member' && callee.object.kind === 'name' && callee.key.kind === 'text') {
      if (EXTENDS.test(callee.key.value)) this.extended.add(callee.object.name);
      if (ALTERS.test(callee.key.value)) this.altered.add(callee.object.name);
    }
    return this.node(place, { kind: 'call', callee, args });
  }

  other({ from, to }: Place, parts: readonly Expression[]): Expression {
    return { from, to, kind: 'other', parts };
  }

  /** A long chain of `+` becomes one node. */
  join(place: Place, parts: readonly Expression[]): Expression {
    return this.node(place, {
      kind: 'join',
      parts: parts.flatMap((part) => (part.kind === 'join' ? part.parts : part)),
    });
  }

  assign(place: Place, target: Expression, value: Expression, how: 'declares' | 'reassigns'): Expression {
    if (how === 'declares') this.declare(target);
    else for (const name of this.namesIn(target)) this.reassigned.add(name);
    return this.node(place, { kind: 'assign', target, value });
  }

  declare(target: Expression, values = 1): void {
    for (const name of this.namesIn(target)) this.names.set(name, (this.names.get(name) ?? 0) + values);
  }

  /** Takes a name out of the current function, as Python's `global` does. */
  undeclare(name: string): void {
    this.reassigned.add(name);
    this.names.set(name, Number.NaN);
  }

  function(place: Place, lower: () => { parameters: Expression[]; statements: Expression[] }): Expression {
    const outer = this.names;
    this.names = new Map();
    const { parameters, statements } = lower();
    for (const parameter of parameters) this.declare(parameter);
    const names = new Map([...this.names].filter(([, values]) => !Number.isNaN(values)));
    this.names = outer;
    return this.node(place, { kind: 'function', parameters, statements, names });
  }

  program(statements: readonly Expression[]): ProgramTree {
    const { names, reassigned, extended, altered, isPartial } = this;
    const onlyCalled = new Set([...this.uses].flatMap(([name, uses]) => (uses === 1 ? name : [])));
    return { statements, names, onlyCalled, reassigned, extended, altered, isPartial };
  }

  protected namesIn(target: Expression): string[] {
    if (target.kind === 'name') return [target.name];
    if (target.kind === 'assign') return this.namesIn(target.target);
    if (target.kind === 'spread') return this.namesIn(target.value);
    if (target.kind === 'list') return target.parts.flatMap((part) => this.namesIn(part));
    if (target.kind === 'record') return target.entries.flatMap(([, part]) => this.namesIn(part));
    let root: Expression = target;
    while (root.kind === 'member') root = root.object;
    if (root.kind === 'name') this.altered.add(root.name);
    return [];
  }
}
