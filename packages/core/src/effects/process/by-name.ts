import { setOf } from '../../model/helpers.ts';

/** Makes one map of tables whose keys are lists of names. */
export function byName<T>(...tables: readonly Readonly<Record<string, T>>[]): ReadonlyMap<string, T> {
  const rows = tables.flatMap((table) => Object.entries(table));
  return new Map(rows.flatMap(([names, value]) => Array.from(setOf(names), (name) => [name, value])));
}
