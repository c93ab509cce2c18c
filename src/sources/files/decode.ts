import {isAscii} from 'node:buffer';
import {StringDecoder} from 'node:string_decoder';
import {unpacked} from './gunzip.js';
import {peek, type Bytes} from './peek.js';

const MARK_BYTES = 4;
/** A longer string gets fresh pages of memory to itself, which costs more than reading it. */
const PIECE_BYTES = 64 * 1024;

/**
 * The text of a file however it was saved: gzipped or not, in UTF-8 or UTF-16, with or without a byte-order mark.
 * It is done with each chunk before it asks for the next, so they may share one buffer.
 */
export async function* decode(bytes: Bytes): AsyncGenerator<string, void, void> {
  const {head, whole} = await peek(unpacked(bytes), MARK_BYTES);
  const wide = utf16Of(head);
  if (wide) {
    const decoder = new TextDecoder(wide);
    for await (const chunk of whole) yield decoder.decode(chunk, {stream: true});
    return yield decoder.decode();
  }
  const decoder = new StringDecoder();
  let start = head.toString('utf8', 0, 3) === '\uFEFF' ? 3 : 0;
  for await (const chunk of whole) {
    for (; start < chunk.length; start += PIECE_BYTES) {
      const piece = chunk.subarray(start, start + PIECE_BYTES);
      // Latin-1 is a plain copy.
      yield isAscii(piece) ? decoder.end() + piece.toString('latin1') : decoder.write(piece);
    }
    start = 0;
  }
  yield decoder.end();
}

/** With no mark, the zero half of each ASCII character gives it away. */
function utf16Of([a, b, c, d]: Buffer): string | undefined {
  if ((a === 0xff && b === 0xfe) || (a !== 0 && b === 0 && d === 0)) return 'utf-16le';
  if ((a === 0xfe && b === 0xff) || (a === 0 && b !== 0 && c === 0)) return 'utf-16be';
  return undefined;
}
