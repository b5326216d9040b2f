// One small syntax tree for JavaScript, TypeScript and Python. It keeps how data moves, and drops control flow.

export interface Place {
  readonly from: number;
  readonly to: number;
}

/** The names by which both languages say that there is no value. */
export const NO_VALUE = /^(undefined|null|None)$/;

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
  | { readonly kind: 'join' | 'list' | 'either' | 'fallback'; readonly parts: readonly Expression[] }
  /** A test gives only yes or no, which holds nothing of its parts. */
  | { readonly kind: 'other'; readonly parts: readonly Expression[]; readonly isTest?: boolean }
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
  /** The names that it declares. */
  readonly names: ReadonlySet<string>;
}

export interface ProgramTree extends Body {
  /** Part of the text could not be parsed, so the tree may lack some of what runs. */
  readonly isPartial: boolean;
}

/** What both parsers need to make a tree. */
export class TreeBuilder {
  isPartial = false;
  private names = new Set<string>();
  /** The names that Python's `global` or `nonlocal` has taken out of the current function. */
  private outerNames = new Set<string>();

  node({ from, to }: Place, shape: Shape): Expression {
    return { from, to, ...shape };
  }

  text({ from, to }: Place, value: string): Expression {
    return { from, to, kind: 'text', value };
  }

  name({ from, to }: Place, name: string): Expression {
    return { from, to, kind: 'name', name };
  }

  member(place: Place, object: Expression, key: Expression | string): Expression {
    const { from, to } = place;
    return { from, to, kind: 'member', object, key: typeof key === 'string' ? this.text(place, key) : key };
  }

  call(place: Place, callee: Expression | string, args: readonly Expression[]): Expression {
    const { from, to } = place;
    return { from, to, kind: 'call', callee: typeof callee === 'string' ? this.name(place, callee) : callee, args };
  }

  thrown(place: Place, values: readonly Expression[]): Expression {
    return this.call(place, 'thrown()', values);
  }

  /** What a `catch` or an `except` binds. */
  caught(place: Place): Expression {
    return this.call(place, 'caught()', []);
  }

  other({ from, to }: Place, parts: readonly Expression[], isTest = false): Expression {
    return { from, to, kind: 'other', parts, isTest };
  }

  /** The left side of an `and` is its value only when it is empty. */
  logical(place: Place, isAnd: boolean, parts: readonly Expression[]): Expression {
    if (!isAnd) return this.node(place, { kind: 'fallback', parts });
    return this.node(place, {
      kind: 'either',
      parts: [this.other(place, parts.slice(0, -1), true), ...parts.slice(-1)],
    });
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
    return this.node(place, { kind: 'assign', target, value });
  }

  declare(target: Expression): void {
    for (const name of this.namesIn(target)) if (!this.outerNames.has(name)) this.names.add(name);
  }

  undeclare(name: string): void {
    this.outerNames.add(name);
  }

  function(place: Place, lower: () => { parameters: Expression[]; statements: Expression[] }): Expression {
    const outer = [this.names, this.outerNames] as const;
    [this.names, this.outerNames] = [new Set(), new Set()];
    const { parameters, statements } = lower();
    for (const parameter of parameters) this.declare(parameter);
    const { names } = this;
    [this.names, this.outerNames] = outer;
    return this.node(place, { kind: 'function', parameters, statements, names });
  }

  program(statements: readonly Expression[]): ProgramTree {
    return { statements, names: new Set([...this.names, ...this.outerNames]), isPartial: this.isPartial };
  }

  protected namesIn(target: Expression): string[] {
    if (target.kind === 'name') return [target.name];
    if (target.kind === 'assign') return this.namesIn(target.target);
    if (target.kind === 'spread') return this.namesIn(target.value);
    if (target.kind === 'list') return target.parts.flatMap((part) => this.namesIn(part));
    return target.kind === 'record' ? target.entries.flatMap(([, part]) => this.namesIn(part)) : [];
  }
}
