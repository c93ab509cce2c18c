import {anyOf} from './any-of.js';
import {decodingsOf, type Decoding} from './decodings.js';
import {digestOf} from './digest.js';
import {Fingerprint, FingerprintFilter, FingerprintTable} from './fingerprints.js';
import {mapStrings} from './map-strings.js';

/** Anything shorter is too likely to be ordinary text, such as `postgres`. */
const SHORTEST = 12;
/** A text that starts with this much of a value is hidden, whatever follows. */
const LONG_START = 8 * SHORTEST;
const TABLE_BYTES = 64 * 1024 * 1024;
/** A text takes one key for each doubling of its length, and one for the whole. This is enough for the longest string. */
const MOST_KEYS_OF_A_TEXT = 32;
/** The overflow filter's size, as a share of the table's. */
const FILTER_SHARE = 1 / 4;
const START_BITS = 23;

/** What a fingerprint in the table is of: a whole text, the start of a longer one, or a key given to `addOnce`. */
const [WHOLE, START, KEY] = [0, 1, 2];
const [ELLIPSIS, DOTS] = ['…', '...'];
/** Stored in place of a digest, for a text whose placeholder is computed from the match itself. */
const OWN_DIGEST = '0'.repeat(16);
const REST_OF_WORD = /^[\w+/=.-]*/;

/** A place where a value is, or may be. */
export interface Match {
  /** The same wherever this spelling of this value is found. */
  id: string;
  text: string;
}

interface Found extends Match {
  start: number;
  end: number;
  /** Absent if only the overflow filter matched. The text is then withheld, though it may not be a value. */
  digest?: string;
}

type Hides = (match: Match) => boolean;
type PlaceholderOfCopy = (text: string, start: number, end: number) => string;

/** The forms in which a copy of a value may appear. */
export interface Spellings {
  /** They get the value's hash. */
  whole?: string[];
  /** Each gets a hash of its own, since they differ from one another. */
  parts?: string[];
}

/**
 * Texts that must not be shown, and a way to find them in other text that is as quick for thousands as for one.
 *
 * It keeps no text, only the fingerprints of each one's first 12, 24, 48… characters and of the whole, so a megabyte
 * costs 18 slots. Once the table is full, only the start of each new text is noted, in a filter of fixed size, and
 * whatever follows such a start is withheld. So no text is ever missed.
 */
export class KnownValues {
  readonly #table: FingerprintTable;
  /** A bit for the rolling hash of each text's start, which rules out most places with one look. */
  #starts?: Uint8Array;
  #overflow?: FingerprintFilter;
  #version = 0;
  readonly #alike = new Set<string>();
  #anyAlike?: RegExp;

  constructor(
    private readonly placeholderOf: (digest: string) => string,
    private readonly tableBytes = TABLE_BYTES,
  ) {
    this.#table = new FingerprintTable(tableBytes);
  }

  /** Rises when a text is added. 0 while there is none. */
  get version(): number {
    return this.#version;
  }

  /** Whether some text did not fit, so that `hideIn` may withhold text that is not a value. */
  get isFull(): boolean {
    return this.#overflow !== undefined;
  }

  /** From now on, a value that holds one such text is also found with another of the same length in its place. */
  treatAlike(text: string): void {
    this.#alike.add(text);
    this.#anyAlike = undefined;
  }

  /** Adds the spellings of one value, unless it has done so under this key. `digest` is from `digestOf`. */
  addOnce(key: string, digest: string, spellings: () => Spellings): void {
    const print = new Fingerprint().take(key, 0, key.length);
    if (this.#table.has(print, KEY)) return;
    if (this.#table.room > 0) this.#table.add(print, KEY, wordsOf(digest));
    const {whole = [], parts = []} = spellings();
    this.#addAll(whole, wordsOf(digest));
    this.#addAll(parts, wordsOf(OWN_DIGEST));
  }

  /**
   * Plain data with a placeholder for each match that `hides` accepts. Parts that hold none are not copied.
   * `placeholderOfCopy` makes it from the text that matched, and not from the value's hash.
   */
  hideIn<Data>(data: Data, hides: Hides = () => true, placeholderOfCopy?: PlaceholderOfCopy): Data {
    if (!this.#starts) return data;
    return mapStrings(data, (text) => {
      let [hidden, copied] = ['', 0];
      for (const {start, end, digest} of this.#find(text, hides)) {
        if (end <= copied) continue;
        const from = Math.max(start, copied);
        const copy = text.slice(from, end);
        hidden += text.slice(copied, start);
        if (digest === undefined) hidden += `<withheld:${digestOf(copy)}>`;
        else
          hidden +=
            placeholderOfCopy?.(text, from, end) ?? this.placeholderOf(digest === OWN_DIGEST ? digestOf(copy) : digest);
        copied = end;
      }
      return copied === 0 ? text : hidden + text.slice(copied);
    }) as Data;
  }

  /** The parts of a text that `hideIn` would hide. */
  copiesIn(text: string): string[] {
    return this.#find(text, () => true).map((match) => match.text);
  }

  #addAll(texts: string[], digest: Int32Array): void {
    for (const text of new Set([...texts, ...texts.map((each) => this.#blanked(each))])) {
      if (text.length >= SHORTEST) this.#add(text, digest);
    }
  }

  /** Replaces each text given to `treatAlike` with as many NULs, so that those of one length become equal. */
  #blanked(text: string): string {
    if (this.#alike.size === 0) return text;
    this.#anyAlike ??= new RegExp(anyOf(this.#alike), 'g');
    return text.replace(this.#anyAlike, (found) => '\0'.repeat(found.length));
  }

  #add(text: string, digest: Int32Array): void {
    this.#version++;
    this.#starts ??= new Uint8Array(2 ** START_BITS / 8);
    let hash = 0;
    for (let at = 0; at < SHORTEST; at++) hash = roll(hash, text.charCodeAt(at));
    const bit = bitOf(hash);
    this.#starts[bit >>> 3] = (this.#starts[bit >>> 3] ?? 0) | (1 << (bit & 7));

    const print = new Fingerprint().take(text, 0, SHORTEST);
    if (this.#table.room < MOST_KEYS_OF_A_TEXT) {
      return (this.#overflow ??= new FingerprintFilter(this.tableBytes * FILTER_SHARE)).add(print);
    }
    for (let length = SHORTEST; length < text.length; length *= 2) {
      this.#table.add(print, START, digest);
      print.take(text, length, Math.min(2 * length, text.length));
    }
    this.#table.add(print, WHOLE, digest);
  }

  /** In order, and the longest first. They may overlap. */
  #find(original: string, hides: Hides): Found[] {
    const [starts, found]: [Uint8Array | undefined, Found[]] = [this.#starts, []];
    if (!starts || original.length < SHORTEST) return found;
    for (const decoding of decodingsOf(original)) {
      const blanked = this.#blanked(decoding.text);
      this.#search(original, decoding, starts, hides, found);
      if (blanked !== decoding.text) this.#search(original, {...decoding, text: blanked}, starts, hides, found);
    }
    return found.sort((a, b) => a.start - b.start || b.end - a.end);
  }

  #search(original: string, decoding: Decoding, starts: Uint8Array, hides: Hides, found: Found[]): void {
    const {text} = decoding;
    const inOriginal = (match: Found): Found => {
      const [start, end] = [decoding.originOf(match.start), decoding.originOf(match.end)];
      return {...match, start, end, text: original.slice(start, end)};
    };
    let [copied, hash] = [0, 0];
    /** Where the last rejected match of each start ended. Matching that start again before there would take quadratic time. */
    let followed: Map<number, number> | undefined;
    for (let last = 0; last < text.length; last++) {
      const at = last + 1 - SHORTEST;
      hash = roll(hash, text.charCodeAt(last));
      if (at > 0) hash = (hash - Math.imul(text.charCodeAt(at - 1), OLDEST_FACTOR)) | 0;
      const bit = bitOf(hash);
      if (at < copied || !((starts[bit >>> 3] ?? 0) & (1 << (bit & 7)))) continue;
      if (at < (followed?.get(hash) ?? 0)) continue;
      const matches = this.#matchesAt(text, at);
      const match = matches.findLast((each) => hides(inOriginal(each)));
      if (match) {
        found.push(inOriginal(match));
        copied = match.end;
      } else {
        const end = matches.at(-1)?.end ?? at;
        if (end - at >= LONG_START) (followed ??= new Map()).set(hash, end);
      }
    }
  }

  /** Shortest first. A value matches whole, up to the ellipsis with which a message cut it short, or by a long start. */
  #matchesAt(text: string, at: number): Found[] {
    const table = this.#table;
    const print = new Fingerprint().take(text, at, at + SHORTEST);
    const idOf = (tag: number): string => `${tag} ${print.a} ${print.b}`;
    const found = (id: string, end: number, digest?: string): Found => {
      return {id, start: at, end, text: text.slice(at, end), digest};
    };
    const overflowId = this.#overflow?.mayHave(print) ? idOf(KEY) : undefined;
    const matches: Found[] = [];
    /** The longest start that is known, unless a whole value is longer still. */
    let start: {id: string; length: number; digest: string} | undefined;
    for (let length = SHORTEST, next = SHORTEST; ; length++) {
      if (table.has(print, WHOLE)) {
        matches.push(found(idOf(WHOLE), at + length, table.digestOf(print, WHOLE)));
        start = undefined;
      }
      if (length === next) {
        if (!table.has(print, START)) break;
        if (matches.at(-1)?.end !== at + length)
          start = {id: idOf(START), length, digest: table.digestOf(print, START)};
        next *= 2;
      }
      if (at + length === text.length) break;
      print.take(text, at + length, at + length + 1);
    }
    if (start) {
      // The text stops matching the value somewhere in this range.
      const unsure = text.slice(at + start.length, at + 2 * start.length);
      const cut = cutIn(text.slice(at + start.length, at + 2 * start.length + DOTS.length - 1));
      if (cut !== -1) matches.push(found(start.id, at + start.length + cut, start.digest));
      else if (start.length >= LONG_START) {
        const end = at + start.length + (REST_OF_WORD.exec(unsure)?.[0].length ?? 0);
        // It may be another value, so it gets a hash of its own.
        matches.push(found(start.id, end, OWN_DIGEST));
      }
    }
    if (overflowId !== undefined) matches.push(found(overflowId, text.length - Number(text.endsWith(ELLIPSIS))));
    return matches;
  }
}

function wordsOf(digest: string): Int32Array {
  return new Int32Array(new Uint8Array(Buffer.from(digest, 'hex')).buffer);
}

/** The index of the ellipsis that marks a truncated message, or -1. `…` is preferred, since a value may hold three dots. */
function cutIn(text: string): number {
  return text.includes(ELLIPSIS) ? text.indexOf(ELLIPSIS) : text.indexOf(DOTS);
}

const FACTOR = 0x01000193;
/** What a character has been multiplied by when it leaves the window. */
const OLDEST_FACTOR = Array.from({length: SHORTEST}).reduce<number>((power) => Math.imul(power, FACTOR), 1);

function roll(hash: number, code: number): number {
  return (Math.imul(hash, FACTOR) + code) | 0;
}

function bitOf(hash: number): number {
  return Math.imul(hash, 0x9e3779b1) >>> (32 - START_BITS);
}
