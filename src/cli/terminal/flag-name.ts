import {fileOptions} from '../../library/options/declarations.js';
import {flagOf} from '../../library/options/option.js';

/** An option as messages on the terminal spell it. */
export function flagName(key: string): string {
  return key === 'command' ? '"-- COMMAND"' : `--${flagOf(key, fileOptions[key])}`;
}
