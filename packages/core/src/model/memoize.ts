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
