/** A map whose copies share their entries until one is changed. A shell's state is copied at every branch and command. */
export class CopyOnWriteMap<V> implements Iterable<[string, V]> {
  private isShared = false;

  constructor(private entries = new Map<string, V>()) {}

  get size(): number {
    return this.entries.size;
  }

  copy(): CopyOnWriteMap<V> {
    const copy = new CopyOnWriteMap(this.entries);
    this.isShared = true;
    copy.isShared = true;
    return copy;
  }

  /** The keys that only one of the two has, or that have different values. */
  differences(other: CopyOnWriteMap<V>): string[] {
    const [own, others] = [this.entries, other.entries];
    const keys: string[] = [];
    if (own === others) return keys;
    let shared = 0;
    others.forEach((value, key) => {
      const mine = own.get(key);
      if (mine !== value) keys.push(key);
      if (mine !== undefined) shared++;
    });
    if (shared < own.size) for (const key of own.keys()) if (!others.has(key)) keys.push(key);
    return keys;
  }

  get(key: string): V | undefined {
    return this.entries.get(key);
  }

  has(key: string): boolean {
    return this.entries.has(key);
  }

  set(key: string, value: V): void {
    if (this.entries.get(key) !== value) this.own().set(key, value);
  }

  delete(key: string): void {
    if (this.entries.has(key)) this.own().delete(key);
  }

  [Symbol.iterator](): Iterator<[string, V]> {
    return this.entries.entries();
  }

  private own(): Map<string, V> {
    if (this.isShared) this.entries = new Map(this.entries);
    this.isShared = false;
    return this.entries;
  }
}
