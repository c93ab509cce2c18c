import {pipeline, Readable} from 'node:stream';
import {createGunzip} from 'node:zlib';
import {LIMITS} from '../../limits.js';
import {OverLimit, showMebibytes} from './over-limit.js';
import {peek, type Bytes} from './peek.js';

const MAGIC = Buffer.of(0x1f, 0x8b);
/** A stream that CloudWatch has gzipped may be gzipped again on its way to a bucket, and once more by whoever saves it. */
const MOST_LAYERS = 3;

export function isDamagedGzip(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code?.startsWith('Z_') ?? false;
}

/** The bytes inside any layers of gzip. */
export async function* unpacked(bytes: Bytes): AsyncGenerator<Buffer, void> {
  const file = await peek(bytes, MAGIC.length);
  if (!isGzip(file.head)) return void (yield* file.whole);
  // Unpacking is far quicker than judging, so a bomb is first looked for in as much of the file as one needs.
  const {head, whole} = await peek(file.whole, LIMITS.gzipAllowance / LIMITS.gzipRatio);
  try {
    for await (const chunk of withinLimits([head])) void chunk;
  } catch (error) {
    if (!isDamagedGzip(error)) throw error;
  }
  yield* withinLimits(whole);
}

function withinLimits(bytes: Bytes): AsyncGenerator<Buffer, void> {
  let packed = 0;

  async function* counted(): AsyncGenerator<Buffer, void> {
    for await (const chunk of bytes) {
      packed += chunk.length;
      // A copy, since the stream reads ahead.
      yield Buffer.from(chunk);
    }
  }

  /** Every layer is held to the limit, since one may be huge and yet hold nothing. */
  async function* inflated(layer: Bytes): AsyncGenerator<Buffer, void> {
    let size = 0;
    // A failure of either stream is thrown by reading the last.
    const chunks = pipeline(Readable.from(layer), createGunzip({chunkSize: 256 * 1024}), () => {});
    for await (const chunk of chunks as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > Math.max(LIMITS.gzipAllowance, LIMITS.gzipRatio * packed)) throw tooLarge();
      yield chunk;
    }
  }

  async function* inside(layer: Bytes, depth: number): AsyncGenerator<Buffer, void> {
    const {head, whole} = await peek(layer, MAGIC.length);
    if (!isGzip(head)) return void (yield* whole);
    if (depth === MOST_LAYERS) {
      throw new OverLimit(`it is gzipped more than the limit of ${MOST_LAYERS} times over. Unpack it first.`);
    }
    yield* inside(inflated(whole), depth + 1);
  }

  return inside(counted(), 0);
}

function isGzip(head: Buffer): boolean {
  return head.subarray(0, MAGIC.length).equals(MAGIC);
}

function tooLarge(): OverLimit {
  const limit = `${showMebibytes(LIMITS.gzipAllowance)} and ${LIMITS.gzipRatio} times its size`;
  return new OverLimit(`it unpacks to more than the limit of ${limit}. If it really is a log, unpack it first.`);
}
