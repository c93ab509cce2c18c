import {bytesOf} from './input-bytes.js';
import {LIMITS, showMebibytes} from '../model/limits.js';
import {decodeText} from './text.js';
import {UserError} from '../model/user-error.js';

/** Up to 64K characters, never split between a CR and its LF. */
const PIECE = /[^]{1,65536}\n?/g;

/** All the bytes of a file that is parsed whole. `-` is stdin. */
export async function readYamlFile(path: string, name: string, signal = new AbortController().signal): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of bytesOf(path, signal)) {
    if ((size += chunk.length) > LIMITS.yamlFile) throw tooLarge(name);
    chunks.push(Buffer.from(chunk));
  }
  signal.throwIfAborted();
  return Buffer.concat(chunks);
}

export function tooLarge(name: string): UserError {
  return new UserError(
    `${name} is larger than the limit of ${showMebibytes(LIMITS.yamlFile)}. Split it, or leave out what the run doesn't need.`,
  );
}

/**
 * The YAML parser doesn't treat a lone CR as a line end. They are replaced in pieces, as all at once takes gigabytes.
 */
export function decodeYaml(bytes: Buffer): string {
  const text = decodeText(bytes);
  return text.includes('\r') ? text.replace(PIECE, (piece) => piece.split(/\r\n?/).join('\n')) : text;
}
