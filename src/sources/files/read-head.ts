import {open, stat, type FileHandle} from 'node:fs/promises';
import {decodeText} from '../../files/text.js';
import {messageOf, UserError} from '../../model/user-error.js';

const HEAD_BYTES = 256 * 1024;

/** `what` names the file in messages: `audit log`. */
export async function openRegularFile(path: string, what: string): Promise<FileHandle> {
  try {
    // Asked first, because opening a pipe blocks until something writes to it.
    if ((await stat(path)).isFile()) return await open(path, 'r');
  } catch (error) {
    throw unreadable(path, what, error);
  }
  throw new UserError(`The ${what} ${path} is not a regular file. Give the path of the log file itself.`);
}

export function unreadable(path: string, what: string, error: unknown): UserError {
  const {code} = error as NodeJS.ErrnoException;
  if (code === 'ENOENT') return new UserError(`The ${what} ${path} does not exist. Check the path.`);
  const why = code === 'EACCES' ? 'permission denied. Run as a user who may read it' : messageOf(error);
  return new UserError(`Can't read the ${what} ${path}: ${why}.`);
}

/** Enough of a file's start to detect its format. */
export async function readHead(path: string, what: string): Promise<string> {
  const file = await openRegularFile(path, what);
  try {
    const {buffer, bytesRead} = await file.read(Buffer.allocUnsafe(HEAD_BYTES), 0, HEAD_BYTES, 0);
    return decodeText(buffer.subarray(0, bytesRead));
  } catch (error) {
    throw unreadable(path, what, error);
  } finally {
    await file.close();
  }
}
