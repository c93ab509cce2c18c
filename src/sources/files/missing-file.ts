import {access, constants} from 'node:fs/promises';
import {unreadable} from './read-head.js';

/** Why a file is absent or forbidden, if it is. `what` names it: `audit log`. */
export function whyMissing(path: string, what: string): Promise<string | undefined> {
  return access(path, constants.R_OK).then(
    () => undefined,
    (error: unknown) => unreadable(path, what, error).message,
  );
}
