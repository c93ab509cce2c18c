import {randomInt} from 'node:crypto';

/** Random, so that no text collides with another in every run. */
const [SEED_A, SEED_B] = [randomInt(2 ** 31), randomInt(2 ** 31)];

/** A 64-bit hash of the characters added so far. */
export class Fingerprint {
  a = SEED_A;
  b = SEED_B;

  /** Adds the characters from `from` up to `to`. */
  take(text: string, from: number, to: number): this {
    let {a, b} = this;
    for (let at = from; at < to; at++) {
      const code = text.charCodeAt(at);
      a = Math.imul(a ^ code, 0x9e3779b1);
      a ^= a >>> 15;
      b = Math.imul(b + code, 0x85ebca6b);
      b ^= b >>> 13;
    }
    this.a = a;
    this.b = b;
    return this;
  }
}

/** A slot holds the two halves of a fingerprint, then the two of a digest. */
const WORDS = 4;
const FIRST_SLOTS = 256;
const MAX_LOAD_FACTOR = 0.75;

/** Maps a fingerprint and a small tag to a digest of 8 bytes, in 16 bytes a slot and outside the heap. */
export class FingerprintTable {
  #words = new Int32Array(FIRST_SLOTS * WORDS);
  #size = 0;

  /** `maxBytes` is a power of two. */
  constructor(private readonly maxBytes: number) {}

  /** How many more keys fit. */
  get room(): number {
    return (this.maxBytes / (WORDS * Int32Array.BYTES_PER_ELEMENT)) * MAX_LOAD_FACTOR - this.#size;
  }

  has({a, b}: Fingerprint, tag: number): boolean {
    return this.#words[this.#find(a ^ tag, b | 1) + 1] !== 0;
  }

  /** In hex. The key must be there. */
  digestOf({a, b}: Fingerprint, tag: number): string {
    const at = this.#find(a ^ tag, b | 1) + 2;
    return Buffer.from(this.#words.slice(at, at + 2).buffer).toString('hex');
  }

  /** A key keeps its first digest. There must be room. */
  add({a, b}: Fingerprint, tag: number, digest: Int32Array): void {
    if (this.#size >= (this.#words.length / WORDS) * MAX_LOAD_FACTOR) this.#grow();
    const at = this.#find(a ^ tag, b | 1);
    if (this.#words[at + 1] !== 0) return;
    this.#words[at] = a ^ tag;
    this.#words[at + 1] = b | 1;
    this.#words.set(digest, at + 2);
    this.#size++;
  }

  /** Where the key is, or would go. `b` is odd, so 0 marks a free slot. */
  #find(a: number, b: number): number {
    const words = this.#words;
    const mask = words.length - 1;
    let at = (a << 2) & mask;
    while (words[at + 1] !== 0 && (words[at] !== a || words[at + 1] !== b)) at = (at + WORDS) & mask;
    return at;
  }

  #grow(): void {
    const old = this.#words;
    this.#words = new Int32Array(old.length * 2);
    for (let from = 0; from < old.length; from += WORDS) {
      if (old[from + 1] === 0) continue;
      const to = this.#find(old[from] ?? 0, old[from + 1] ?? 0);
      for (let word = 0; word < WORDS; word++) this.#words[to + word] = old[from + word] ?? 0;
    }
  }
}

const PROBES = [1, 2, 3, 4];

/** A Bloom filter: of a fixed size, it has false positives but no false negatives. */
export class FingerprintFilter {
  readonly #bytes: Uint8Array;

  constructor(bytes: number) {
    this.#bytes = new Uint8Array(bytes);
  }

  add(print: Fingerprint): void {
    for (const bit of this.#bitsOf(print)) this.#bytes[bit >>> 3] = (this.#bytes[bit >>> 3] ?? 0) | (1 << (bit & 7));
  }

  mayHave(print: Fingerprint): boolean {
    return this.#bitsOf(print).every((bit) => (this.#bytes[bit >>> 3] ?? 0) & (1 << (bit & 7)));
  }

  #bitsOf({a, b}: Fingerprint): number[] {
    return PROBES.map((probe) => ((a + probe * b) >>> 0) % (this.#bytes.length * 8));
  }
}
