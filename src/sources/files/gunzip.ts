import {pipeline, Readable} from 'node:stream';
import {createGunzip} from 'node:zlib';
import {LIMITS, showMebibytes} from '../../model/limits.js';
import {OverLimitError} from './over-limit.js';
import {peek, type Bytes} from './peek.js';

const MAGIC = Buffer.of(0x1f, 0x8b);

export function isDamagedGzip(error: unknown): boolean {
  return (error as NodeJS.ErrnoException).code?.startsWith('Z_') ?? false;
}

/** Yields the bytes inside any number of gzip layers, within the limits. */
export async function* unpacked(bytes: Bytes): AsyncGenerator<Buffer, void> {
  const file = await peek(bytes, MAGIC.length);
  if (!isGzip(file.head)) return void (yield* file.whole);
  // Decompressing is far quicker than judging, so check the file's start for a gzip bomb before yielding anything.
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

  /** The limit applies to every layer, since an outer one may be huge and still contain no text. */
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
    if (depth === LIMITS.gzipLayers) {
      throw new OverLimitError(`it is gzipped more than the limit of ${LIMITS.gzipLayers} times. Unpack it first.`);
    }
    yield* inside(inflated(whole), depth + 1);
  }

  return inside(counted(), 0);
}

function isGzip(head: Buffer): boolean {
  return head.subarray(0, MAGIC.length).equals(MAGIC);
}

function tooLarge(): OverLimitError {
  const limit = `${showMebibytes(LIMITS.gzipAllowance)} and ${LIMITS.gzipRatio} times its size`;
  return new OverLimitError(`it unpacks to more than the limit of ${limit}. If it really is a log, unpack it first.`);
}
