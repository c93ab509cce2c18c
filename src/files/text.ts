import {decodeBuffer, DecodeStream} from 'encoding-sniffer';

/** With two bytes the library detects a byte-order mark, and does not go on to look for an HTML charset tag. */
const UTF8_UNLESS_MARKED = {defaultEncoding: 'utf-8', maxBytes: 2};

/** The text of any file that we are given. PowerShell's `>` writes UTF-16, and Notepad may add a BOM to UTF-8. */
export function decodeText(bytes: Buffer): string {
  return decodeBuffer(bytes, UTF8_UNLESS_MARKED);
}

/** The same, for a file that comes in chunks. */
export class ChunkDecoder {
  readonly #stream = new DecodeStream(UTF8_UNLESS_MARKED);

  write(chunk: Buffer): string {
    this.#stream.write(chunk);
    return (this.#stream.read() as string | null) ?? '';
  }

  async end(): Promise<string> {
    return (await this.#stream.end().toArray()).join('');
  }
}
