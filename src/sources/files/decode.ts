import {pipeline, Readable} from 'node:stream';
import {StringDecoder} from 'node:string_decoder';
import {createGunzip} from 'node:zlib';

const GZIP = Buffer.of(0x1f, 0x8b);
const MAGIC_BYTES = 4;

/** The text of a file however it was saved: gzipped or not, in UTF-8 or UTF-16, with or without a byte-order mark. */
export async function* decode(bytes: AsyncIterable<Buffer>): AsyncGenerator<string, void, void> {
  const {head, whole} = await peek(bytes);
  if (head.subarray(0, 2).equals(GZIP)) {
    // A failure of either stream is thrown by reading the last.
    return yield* decode(pipeline(Readable.from(whole), createGunzip({chunkSize: 64 * 1024}), () => {}));
  }
  const wide = utf16Of(head);
  if (wide) {
    const decoder = new TextDecoder(wide);
    for await (const chunk of whole) yield decoder.decode(chunk, {stream: true});
    return yield decoder.decode();
  }
  const decoder = new StringDecoder();
  let first = true;
  for await (const chunk of whole) {
    yield first ? decoder.write(chunk).replace(/^\uFEFF/, '') : decoder.write(chunk);
    first = false;
  }
  yield decoder.end();
}

/** With no mark, the zero half of each ASCII character gives it away. */
function utf16Of([a, b, c, d]: Buffer): string | undefined {
  if ((a === 0xff && b === 0xfe) || (a !== 0 && b === 0 && d === 0)) return 'utf-16le';
  if ((a === 0xfe && b === 0xff) || (a === 0 && b !== 0 && c === 0)) return 'utf-16be';
  return undefined;
}

async function peek(bytes: AsyncIterable<Buffer>): Promise<{head: Buffer; whole: AsyncIterable<Buffer>}> {
  const rest = bytes[Symbol.asyncIterator]();
  let head = Buffer.alloc(0);
  while (head.length < MAGIC_BYTES) {
    const next = await rest.next();
    if (next.done) break;
    head = Buffer.concat([head, next.value]);
  }
  async function* whole(): AsyncGenerator<Buffer> {
    yield head;
    yield* {[Symbol.asyncIterator]: () => rest};
  }
  return {head, whole: whole()};
}
