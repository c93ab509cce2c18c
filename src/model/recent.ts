/**
 * A map that forgets the keys set longest ago. It holds at least the last `size` of them, and at most twice that.
 *
 * It is used in place of lru-cache because every write in a log costs several look-ups: a million of them took about
 * 0.2 s of CPU time here, and 0.35 s with lru-cache.
 */
export class Recent<Value> {
  #young = new Map<string, Value>();
  #old = new Map<string, Value>();
  readonly #size: number;

  constructor(size: number) {
    this.#size = size;
  }

  get(key: string): Value | undefined {
    return this.#young.get(key) ?? this.#old.get(key);
  }

  /** Gets the key's value, or makes and sets it if there is none. Either way, the key counts as just set. */
  obtain(key: string, make: () => Value): Value {
    const young = this.#young.get(key);
    if (young !== undefined) return young;
    const value = this.#old.get(key) ?? make();
    this.set(key, value);
    return value;
  }

  values(): Value[] {
    return [...new Map([...this.#old, ...this.#young]).values()];
  }

  delete(key: string): void {
    this.#young.delete(key);
    this.#old.delete(key);
  }

  set(key: string, value: Value): void {
    this.#young.set(key, value);
    if (this.#young.size < this.#size) return;
    this.#old = this.#young;
    this.#young = new Map();
  }
}
