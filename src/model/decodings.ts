/** A text with some of its escapes undone. */
export interface Decoding {
  text: string;
  /** Maps an offset in this text to the offset in the original. */
  originOf(at: number): number;
}

/** Each also matches an incomplete escape at the point where a message was truncated. */
const JSON_ESCAPE = /\\(?:u[\da-fA-F]{4}|["\\/bfnrt]|(?:u[\da-fA-F]{0,3})?(?=…|\.{3}))/g;
const URL_ESCAPE = /%[c-f][\da-f](?:%[89ab][\da-f]){1,3}|%[0-7][\da-f]|%[\da-f]?(?=…|\.{3})/gi;
const WHOLE_JSON_ESCAPE = /^\\(?:[^u]|u.{4})$/;
const HAS_ESCAPE = /[\\%+]/;

/** A JSON log line may hold an object as a JSON string, which is escaped twice. */
const JSON_LAYERS = 2;

/**
 * The text itself, then what it may stand for as JSON or in a URL. Languages differ in which characters they escape,
 * so decoding the text finds copies that no list of a value's spellings would.
 */
export function* decodingsOf(text: string): Generator<Decoding, void, void> {
  let layer: Decoding | undefined = {text, originOf: (at) => at};
  if (!HAS_ESCAPE.test(text)) return yield layer;
  for (let depth = 0; layer; layer = depth++ < JSON_LAYERS ? decoded(layer, JSON_ESCAPE, fromJson) : undefined) {
    yield layer;
    const inPath = decoded(layer, URL_ESCAPE, fromUrl);
    if (inPath) yield inPath;
    if (!layer.text.includes('+')) continue;
    const spaced = {...layer, text: layer.text.replaceAll('+', ' ')};
    yield decoded(spaced, URL_ESCAPE, fromUrl) ?? spaced;
  }
}

function fromJson(escape: string): string {
  return WHOLE_JSON_ESCAPE.test(escape) ? (JSON.parse(`"${escape}"`) as string) : '';
}

function fromUrl(escape: string): string {
  return Buffer.from(escape.replaceAll('%', ''), 'hex').toString();
}

/** Undefined if there is no such escape. */
function decoded(from: Decoding, escapes: RegExp, decode: (escape: string) => string): Decoding | undefined {
  const text = from.text.replace(escapes, decode);
  if (text.length === from.text.length) return undefined;
  let offsets: Int32Array | undefined;
  // Few texts hold a Secret's value, so the offsets are computed only when one is asked for.
  const findOffsets = (): Int32Array => {
    const found = new Int32Array(text.length + 1);
    let [at, shift] = [0, 0];
    for (const {0: escape, index} of from.text.matchAll(escapes)) {
      const {length} = decode(escape);
      for (; at < index - shift + length; at++) found[at] = at + shift;
      shift += escape.length - length;
    }
    for (; at <= text.length; at++) found[at] = at + shift;
    return found;
  };
  return {text, originOf: (at) => from.originOf((offsets ??= findOffsets())[at] ?? 0)};
}
