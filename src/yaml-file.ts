import {LIMITS} from './limits.js';
import {UserError} from './user-error.js';

/** All the bytes of a manifest or a reconcile.yaml, which are parsed whole. */
export async function readYamlFile(source: AsyncIterable<Buffer>, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of source) {
    if ((size += chunk.length) > LIMITS.yamlFile) {
      throw new UserError(`${name} is larger than ${LIMITS.yamlFile} bytes. Check that it is the one that you meant.`);
    }
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** PowerShell's `>` writes UTF-16. TextDecoder drops the byte-order mark. */
export function decodeYaml(bytes: Buffer): string {
  const mark = bytes.subarray(0, 2).toString('hex');
  const wide = mark === 'fffe' || bytes[1] === 0 ? 'utf-16le' : mark === 'feff' || bytes[0] === 0 ? 'utf-16be' : '';
  return new TextDecoder(wide || 'utf-8').decode(bytes).replace(/\r\n?/g, '\n');
}
