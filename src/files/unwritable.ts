import {messageOf} from '../model/user-error.js';

const WHY: Record<string, string> = {
  ENOENT: 'its folder does not exist',
  ENOTDIR: 'its folder is a file',
  EISDIR: 'it is a folder',
  EACCES: 'it or its folder is not writable',
  EROFS: 'its folder is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file has reached the largest size allowed',
};

/** Why a file could not be written, in plain words. */
export function whyUnwritable(error: unknown): string {
  return WHY[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}
