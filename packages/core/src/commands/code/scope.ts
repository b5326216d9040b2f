// A program's variables. The rules take the last value that one was given. Binding trusts only one that is given one value.
import { handlerFor } from './libraries.ts';
import { listOf, type Module, NOTHING, type Thing, unknownFrom } from './things.ts';
import type { ProgramTree } from './tree.ts';

/** The variables of one call of a function, or of a module. */
export class Scope {
  readonly values = new Map<string, Thing>();

  constructor(
    /** The names that it declares, and how often the source gives each a value. */
    readonly names: ReadonlyMap<string, number>,
    readonly outer?: Scope,
  ) {}

  /** Where a name is declared. One that is declared nowhere is the module's. */
  ownerOf(name: string): Scope {
    return this.names.has(name) || !this.outer ? this : this.outer.ownerOf(name);
  }
}

/** Compilers define these in each file, and they are known by name. */
const HELPERS = /^__(import[A-Z]|toESM|require$)|^_interop/;

export class Variables {
  /** How often a variable was used before it had a value. */
  earlyReads = 0;
  /** The libraries from which Python has imported every name. */
  private readonly starred: string[] = [];

  constructor(
    private readonly module: Module,
    private readonly tree: ProgramTree,
  ) {}

  get(name: string, scope: Scope): Thing {
    const { module, tree } = this;
    const owner = scope.ownerOf(name);
    const value = owner.values.get(name);
    const isDeclared = owner.names.has(name);
    if (isDeclared ? name.startsWith('_') && HELPERS.test(name) : !value) {
      const starred = this.starred.map((library) => `${library}.${name}`).find((api) => handlerFor(module, api));
      return { ...NOTHING, api: starred ?? name };
    }
    if (!value) this.earlyReads++;
    if (!value || !module.isBinding || !isDeclared) return value ?? NOTHING;
    if (tree.altered.has(name)) return { ...value, items: undefined, fields: undefined };
    return value.items && tree.extended.has(name) ? listOf([...value.items, NOTHING]) : value;
  }

  isSettled(name: string, scope: Scope): boolean {
    return (scope.ownerOf(name).names.get(name) ?? 2) <= 1 && !this.tree.reassigned.has(name);
  }

  set(name: string, value: Thing, scope: Scope): void {
    const { module } = this;
    const { values } = scope.ownerOf(name);
    if (name === '*') {
      for (const [key, member] of value.fields ?? []) values.set(key, member);
      if (value.api) this.starred.push(value.api.replace(/\.\*$/, ''));
    } else if (!module.isBinding || this.isSettled(name, scope)) values.set(name, module.named(value, name));
    else {
      // A library that is imported under this name stays what it is, whatever a fallback assigns.
      const earlier = values.get(name) ?? NOTHING;
      values.set(
        name,
        module.named({ ...unknownFrom([value, earlier]), carries: undefined, api: earlier.api ?? value.api }, name),
      );
    }
  }
}
