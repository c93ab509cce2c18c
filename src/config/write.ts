import {stringify} from 'yaml';
import type {Config} from './schema.js';

/** The text of a reconcile.yaml, or of a part to paste into one. Lines are never folded. */
export function configToYaml(config: Partial<Config>): string {
  const {version, ...rest} = config;
  return stringify({version, ...rest}, {lineWidth: 0, aliasDuplicateObjects: false});
}
