import {findConfig, type ConfigFile} from '../../library/config/find.js';
import {refuseUnsafe} from '../../library/config/trust.js';
import type {OptionTable, Values} from '../../library/options/option.js';
import {UserError} from '../../model/user-error.js';
import {note} from '../terminal/note.js';

export const configOptions = {
  config: {placeholder: 'FILE', summary: 'Read settings from this file (default: ./reconcile.yaml).'},
  noConfig: {type: 'boolean', summary: 'Ignore ./reconcile.yaml.'},
} as const satisfies OptionTable;

export async function configFileOf(
  {config, noConfig}: Values<typeof configOptions>,
  signal: AbortSignal,
): Promise<ConfigFile | undefined> {
  if (noConfig && config !== undefined) throw new UserError('--config and --no-config cannot both be given.');
  return noConfig ? undefined : findConfig(config, signal);
}

/**
 * For a file that was found in the current folder, and not named: refuses its unsafe keys, and says which are used.
 * To run the file's own targets is as deliberate as to run make, so then every key is allowed.
 */
export function vetFoundFile(file: ConfigFile | undefined, taken: string[], runsItsTargets = false): void {
  if (!file || file.named) return;
  if (!runsItsTargets) refuseUnsafe(file, taken);
  const used = runsItsTargets ? ['targets', ...taken] : taken;
  if (used.length > 0) note(`Using ${file.path} from this folder: ${used.join(', ')}.`);
}
