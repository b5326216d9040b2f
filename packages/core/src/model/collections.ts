/** Groups in order of first appearance. */
export function groupsByKey<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, [T, ...T[]]> {
  const groups = new Map<string, [T, ...T[]]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

export const groupBy = <T>(items: Iterable<T>, keyOf: (item: T) => string): [T, ...T[]][] => [
  ...groupsByKey(items, keyOf).values(),
];

/** Each key of these tables is a list of names. */
export const byEachName = <T>(...tables: readonly Readonly<Record<string, T>>[]): ReadonlyMap<string, T> =>
  new Map(
    tables
      .flatMap((table) => Object.entries(table))
      .flatMap(([names, value]) => Array.from(setOf(names), (name) => [name, value] as const)),
  );

export function uniqueBy<T>(items: Iterable<T>, keyOf: (item: T) => string): T[] {
  const all = [...items];
  if (all.length < 2) return all;
  const seen = new Set<string>();
  return all.filter((item) => seen.size < seen.add(keyOf(item)).size);
}

export const unique = <T>(items: Iterable<T>): T[] => [...new Set(items)];

/** A set written as words, for tables of names. */
export const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/).filter(Boolean));

/** Code-unit order: the same on every machine, unlike `localeCompare`. */
export const compare = (a: string, b: string): number => Number(a > b) - Number(a < b);

export const isRecord = (value: unknown): value is Readonly<Record<string, unknown>> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const MOST_COMBINATIONS = 16;

/** Every way to take one item from each list, unless there are too many. */
export function combinations<T>(lists: readonly (readonly T[])[]): T[][] | undefined {
  if (lists.reduce((count, { length }) => count * length, 1) > MOST_COMBINATIONS) return undefined;
  let ways: T[][] = [[]];
  for (const list of lists) {
    if (list.length === 1) for (const way of ways) way.push(...list);
    else ways = ways.flatMap((way) => list.map((item) => [...way, item]));
  }
  return ways;
}
