import {readFile} from 'node:fs/promises';
import {decodeText} from '../files/text.js';
import {messageOf, UserError} from '../model/user-error.js';

export async function readPem(what: string, base64?: string, path?: string): Promise<Buffer | undefined> {
  if (base64) return Buffer.from(base64, 'base64');
  if (!path) return undefined;
  try {
    return Buffer.from(decodeText(await readFile(path)));
  } catch (error) {
    throw new UserError(`Cannot read the ${what}: ${messageOf(error)}`);
  }
}
