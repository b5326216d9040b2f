// A program's variables, each with the last value that it was given.
import { NOTHING } from '../process/values.ts';
import { handlerFor } from './libraries.ts';
import type { Module, Thing } from './program-values.ts';

/** Compilers define these in each file, and they are known by name. */
const HELPERS = /^__(import[A-Z]|toESM|require$)|^_interop/;

/** The variables of one call of a function, or of a module. */
export class Scope {
  readonly values = new Map<string, Thing>();
  /** The libraries from which Python has imported every name. */
  private readonly starred: string[] = [];

  constructor(
    private readonly module: Module,
    /** The names that it declares. One that is declared nowhere is the module's. */
    private readonly names: ReadonlySet<string>,
    private readonly outer?: Scope,
  ) {}

  get(name: string): Thing {
    const isDeclared = this.names.has(name);
    if (this.outer && !isDeclared) return this.outer.get(name);
    const value = this.values.get(name);
    if (isDeclared && !HELPERS.test(name)) return value ?? NOTHING;
    if (!isDeclared && value) return value;
    const starred = this.starred.map((library) => `${library}.${name}`).find((api) => handlerFor(this.module, api));
    return { ...NOTHING, api: starred ?? name };
  }

  set(name: string, value: Thing): void {
    if (this.outer && (name === '*' || !this.names.has(name))) return this.outer.set(name, value);
    if (name !== '*') return void this.values.set(name, this.module.named(value, name));
    for (const [key, member] of value.fields ?? []) this.values.set(key, member);
    if (value.api) this.starred.push(value.api.replace(/\.\*$/, ''));
  }
}
