import {ChunkDecoder} from '../../files/text.js';
import {unpacked} from './gunzip.js';
import type {Bytes} from './peek.js';

/** V8 allocates separate memory pages for a longer string, which costs more than reading it. */
const PART_BYTES = 64 * 1024;

/**
 * Yields the text of a file, gzipped or not. Each chunk is consumed before the next is requested, so they may share one
 * buffer.
 */
export async function* decode(bytes: Bytes): AsyncGenerator<string, void, void> {
  const decoder = new ChunkDecoder();
  for await (const chunk of unpacked(bytes)) {
    for (let start = 0; start < chunk.length; start += PART_BYTES) {
      yield decoder.write(chunk.subarray(start, start + PART_BYTES));
    }
  }
  yield await decoder.end();
}
