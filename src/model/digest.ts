import {createHmac, randomBytes} from 'node:crypto';

/** Never stored, so that a short password can't be guessed from its hash in a recording. */
const KEY = randomBytes(32);

/** 16 hex digits, which are equal for equal texts within one process. */
export function digestOf(text: string, encoding: BufferEncoding = 'utf8'): string {
  return createHmac('sha256', KEY).update(text, encoding).digest('hex').slice(0, 16);
}
