/** Anything shorter is too likely to be ordinary text, such as `postgres`. */
const SHORTEST = 12;
/** Characters in all. Beyond them nothing is added, since to forget a value would make it look changed. */
const CAPACITY = 8 * 1024 * 1024;
const BUCKETS = 1 << 16;

/** Our own words, such as `inconclusive`, must stay what they are, even if a Secret happens to hold one. */
const WORD = /^[a-z-]+$/i;
const WORD_FIELDS = new Set(['type', 'verdict', 'rule', 'severity', 'class', 'cause', 'outcome', 'verb', 'coverage']);

export interface KnownValue {
  text: string;
  placeholder: () => string;
}

/** Texts that must not be shown, and a way to find them in other text that is as quick for thousands as for one. */
export class KnownValues {
  readonly #texts = new Set<string>();
  #buckets?: Array<KnownValue[] | undefined>;
  #characters = 0;

  get size(): number {
    return this.#texts.size;
  }

  add(text: string, placeholder: () => string): void {
    const {length} = text;
    if (length < SHORTEST || this.#characters + length > CAPACITY || this.#texts.has(text)) return;
    this.#buckets ??= new Array<undefined>(BUCKETS).fill(undefined);
    (this.#buckets[bucketAt(text, 0)] ??= []).push({text, placeholder});
    this.#texts.add(text);
    this.#characters += length;
  }

  /** Plain data with a placeholder for each known value that `hides` accepts. Parts that hold none are not copied. */
  hideIn<Data>(data: Data, hides: (value: KnownValue) => boolean = () => true): Data {
    return this.size === 0 ? data : (mapStrings(data, (text) => this.#hide(text, hides)) as Data);
  }

  #hide(text: string, hides: (value: KnownValue) => boolean): string {
    let [hidden, copied] = ['', 0];
    for (let at = 0; at + SHORTEST <= text.length; at++) {
      const candidates = this.#buckets?.[bucketAt(text, at)];
      const match = candidates && longestMatch(text, at, candidates, hides);
      if (!match) continue;
      hidden += text.slice(copied, at) + match.value.placeholder();
      copied = at + match.length;
      at = copied - 1;
    }
    return copied === 0 ? text : hidden + text.slice(copied);
  }
}

function bucketAt(text: string, at: number): number {
  const first = text.charCodeAt(at) * 29_791 + text.charCodeAt(at + 3) * 961;
  return (first + text.charCodeAt(at + 7) * 31 + text.charCodeAt(at + SHORTEST - 1)) % BUCKETS;
}

/** A value matches whole, or up to the ellipsis with which a message cut it short. */
function longestMatch(
  text: string,
  at: number,
  candidates: KnownValue[],
  hides: (value: KnownValue) => boolean,
): {value: KnownValue; length: number} | undefined {
  let best: {value: KnownValue; length: number} | undefined;
  for (const value of candidates) {
    let length = 0;
    while (length < value.text.length && value.text[length] === text[at + length]) length++;
    const matches = length === value.text.length || (length >= SHORTEST && text[at + length] === '…');
    if (matches && hides(value) && length > (best?.length ?? 0)) best = {value, length};
  }
  return best;
}

function mapStrings(data: unknown, map: (text: string) => string): unknown {
  if (typeof data === 'string') return map(data);
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) {
    const items = data.map((item) => mapStrings(item, map));
    return items.some((item, index) => item !== data[index]) ? items : data;
  }
  let changed = false;
  const entries = Object.entries(data).map(([key, value]) => {
    const isOurs = WORD_FIELDS.has(key) && typeof value === 'string' && WORD.test(value);
    const entry = [WORD.test(key) ? key : map(key), isOurs ? value : mapStrings(value, map)] as const;
    changed ||= entry[0] !== key || entry[1] !== value;
    return entry;
  });
  return changed ? Object.fromEntries(entries) : data;
}
