import {printableYaml} from '../../model/printable-yaml.js';
import type {Config} from './schema.js';

/** The text of a reconcile.yaml, or of a part to paste into one. */
export function configToYaml({version, ...rest}: Partial<Config>): string {
  return printableYaml({version, ...rest});
}
