import {UserError} from '../../model/user-error.js';
import {fileOptions} from '../options/declarations.js';
import type {ConfigFile} from './find.js';

/** The keys with no flag that a file may set just by being in the current folder. Options say so with `harmless`. */
const HARMLESS_KEYS = ['intent', 'expect', 'exec'];

/** For a file that the user neither named nor asked to run. Dropping its keys could pick the wrong cluster. */
export function refuseUnsafe({path}: ConfigFile, keys: string[]): void {
  const unsafe = keys.filter((key) => !fileOptions[key]?.harmless && !HARMLESS_KEYS.includes(key));
  if (unsafe.length === 0) return;
  throw new UserError(
    `${path} in this folder sets ${unsafe.join(', ')}, which a file may do only if you ask for it. ` +
      `Add --config ${path} to use it, or --no-config to ignore it.`,
  );
}
