export { sha256 } from './sha256.ts';

export function memoize<K, V>(compute: (key: K) => V): (key: K) => V {
  const cache = new Map<K, V>();
  return (key) => {
    const known = cache.get(key);
    if (known !== undefined || cache.has(key)) return known as V;
    const value = compute(key);
    cache.set(key, value);
    return value;
  };
}

/** Keeps only the last result, for a costly function that is often asked the same several times in a row. */
export function memoizeLast<A extends readonly unknown[], V>(compute: (...args: A) => V): (...args: A) => V {
  let last: { args: A; value: V } | undefined;
  return (...args) => {
    if (!last?.args.every((arg, index) => arg === args[index])) last = { args, value: compute(...args) };
    return last.value;
  };
}

/** Keeps a result only for as long as its key lives. */
export function memoizeWeakly<K extends object, V extends NonNullable<unknown>>(compute: (key: K) => V): (key: K) => V {
  const cache = new WeakMap<K, V>();
  return (key) => {
    let value = cache.get(key);
    if (value === undefined) {
      value = compute(key);
      cache.set(key, value);
    }
    return value;
  };
}

/** A cache for each owner, such as one scan's folder, which goes when the owner does. */
export function memoizeFor<O extends object, V>(compute: (owner: O, key: string) => V): (owner: O, key: string) => V {
  const cacheOf = memoizeWeakly((owner: O) => memoize((key: string) => compute(owner, key)));
  return (owner, key) => cacheOf(owner)(key);
}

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

/** Such text needs none of the Unicode tables, and an expression that uses them takes long to compile. */
export const isPrintableAscii = (text: string): boolean => !/[^ -~]/.test(text);

/** Names are matched as macOS and Windows match them, on every system: the folder may be opened there next. */
export const foldCase = (name: string): string =>
  (isPrintableAscii(name) ? name : name.normalize('NFKC').toUpperCase()).toLowerCase();

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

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
