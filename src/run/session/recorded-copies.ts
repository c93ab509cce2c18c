import {anyOf} from '../../model/any-of.js';
import {redacted} from '../../model/conceal.js';
import {digestOf} from '../../model/digest.js';
import type {Entry} from '../../model/entry.js';
import {mapStrings} from '../../model/map-strings.js';
import {WORD_BREAK} from '../../judge/end-state/masks.js';
import {TIMESTAMP} from '../../judge/timestamps.js';

const MOST_PUBLIC_PARTS = 40_000;
const MOST_KEPT_CHARACTERS = 8 * 1024 * 1024;
/** What a kept word costs beside its own characters. */
const KEPT_OVERHEAD = 64;
/** That of an object's name. */
const LONGEST_PUBLIC_PART = 253;
const RANDOM_SUFFIX = /[-.][a-z\d]{5,}$/;
/** A word with the break that follows it. */
const WORD = new RegExp(`.*?${WORD_BREAK.source}|.+`, 'gs');
const HIDDEN_WORD = /<redacted:([\da-f]{16})>( ?)/g;

/**
 * What a recording has in place of a copy of a Secret's value. A replay must find the differences that the run found,
 * and no others, so the hash is that of the copy as it was spelt.
 *
 * Trials are compared word by word, and without their own namespaces, UIDs, generated names and times. So where there
 * are trials, those parts stay as they are, and each word between them gets a hash.
 */
export class RecordedCopies {
  readonly #publicParts = new Set<string>();
  /** The hidden words by their hashes. All or none: a part of a copy, once put back, would not be found again. */
  #words: Map<string, string> | undefined = new Map();
  #keptCharacters = 0;

  take(entry: Entry): void {
    if (entry.type === 'trial') for (const own of Object.keys(entry.aliases)) this.#notePublic(own);
    if (entry.type !== 'object' || this.#publicParts.size === 0) return;
    const {name, generateName, uid} = entry.object.metadata;
    if (uid !== undefined) this.#notePublic(uid);
    if (entry.role === 'child' && (generateName !== undefined || RANDOM_SUFFIX.test(name))) this.#notePublic(name);
  }

  /** For the copy that lies from `start` up to `end` in a text. */
  placeholderOf(text: string, start: number, end: number): string {
    const copy = text.slice(start, end);
    if (this.#publicParts.size === 0) return redacted(digestOf(copy));
    // A public part may lie across an end of the copy. One that holds all of the copy would give it away.
    const offset = Math.max(0, start - LONGEST_PUBLIC_PART);
    const around = text.slice(offset, end + LONGEST_PUBLIC_PART);
    const near = [...this.#publicParts].filter((part) => around.includes(part));
    const hidden = (from: number, to: number): string => text.slice(from, to).replace(WORD, (word) => this.#hide(word));
    let [placeholder, done] = ['', start];
    for (const {0: part, index} of around.matchAll(new RegExp(`${anyOf(near)}|${TIMESTAMP.source}`, 'g'))) {
      const [from, to] = [Math.max(start, offset + index), Math.min(end, offset + index + part.length)];
      if (from >= to || (to - from === copy.length && part !== copy)) continue;
      placeholder += hidden(done, from) + text.slice(from, to);
      done = to;
    }
    return placeholder + hidden(done, end);
  }

  /** The entry with its copies put back, to be hidden anew: what was hidden may since have become a part of a value. */
  restore(entry: Entry): Entry {
    const words = this.#words;
    if (!words?.size) return entry;
    const restored = (hidden: string, digest: string, space: string): string => {
      const word = words.get(digest);
      return word === undefined ? hidden : word + (WORD_BREAK.test(word) ? '' : space);
    };
    return mapStrings(entry, (text) => text.replace(HIDDEN_WORD, restored)) as Entry;
  }

  #notePublic(part: string): void {
    if (this.#publicParts.size < MOST_PUBLIC_PARTS) this.#publicParts.add(part);
  }

  #hide(word: string): string {
    // Not the hash of a Secret's value that equals the word, or `restore` would write that value into its Secret.
    const digest = digestOf(`\0word\0${word}`);
    if (this.#words?.has(digest) === false) {
      // A slice would keep the whole of its text in memory.
      this.#words.set(digest, structuredClone(word));
      this.#keptCharacters += word.length + KEPT_OVERHEAD;
      if (this.#keptCharacters > MOST_KEPT_CHARACTERS) this.#words = undefined;
    }
    return redacted(digest) + (WORD_BREAK.test(word) ? ' ' : '');
  }
}
