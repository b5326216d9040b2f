import type { Thing } from './things.ts';

/** The variables of one call of a function, or of a module. */
export class Scope {
  readonly values = new Map<string, Thing>();

  constructor(
    /** The names that it declares, and how often the source gives each a value. */
    readonly names: ReadonlyMap<string, number>,
    private readonly outer?: Scope,
  ) {}

  /** Where a name is declared. One that is declared nowhere is the module's. */
  ownerOf(name: string): Scope {
    return this.names.has(name) || !this.outer ? this : this.outer.ownerOf(name);
  }
}
