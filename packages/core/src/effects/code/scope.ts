// A program's variables, each with the last value that it was given.
import { NOTHING } from '../process/effects.ts';
import { handlerFor } from './libraries.ts';
import type { Module, Thing } from './things.ts';

/** The variables of one call of a function, or of a module. */
export class Scope {
  readonly values = new Map<string, Thing>();

  constructor(
    /** The names that it declares. */
    readonly names: ReadonlySet<string>,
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
  /** The libraries from which Python has imported every name. */
  private readonly starred: string[] = [];

  constructor(private readonly module: Module) {}

  get(name: string, scope: Scope): Thing {
    const { module } = this;
    const owner = scope.ownerOf(name);
    const value = owner.values.get(name);
    const isDeclared = owner.names.has(name);
    if (isDeclared ? name.startsWith('_') && HELPERS.test(name) : !value) {
      const starred = this.starred.map((library) => `${library}.${name}`).find((api) => handlerFor(module, api));
      return { ...NOTHING, api: starred ?? name };
    }
    return value ?? NOTHING;
  }

  set(name: string, value: Thing, scope: Scope): void {
    const { module } = this;
    const { values } = scope.ownerOf(name);
    if (name === '*') {
      for (const [key, member] of value.fields ?? []) values.set(key, member);
      if (value.api) this.starred.push(value.api.replace(/\.\*$/, ''));
    } else values.set(name, module.named(value, name));
  }
}
