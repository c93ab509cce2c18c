import {Flags} from '@oclif/core';
import {findConfig, type ConfigFile} from '../config/find.js';
import {flagValue, keyOf} from '../config/resolve.js';
import {refuseUnsafe} from '../config/trust.js';
import {printable} from '../report/printable.js';

export const configFlags = {
  config: Flags.string({helpValue: 'FILE', summary: 'Read settings from this file (default: ./reconcile.yaml).'}),
  'no-config': Flags.boolean({exclusive: ['config'], summary: 'Ignore ./reconcile.yaml.'}),
};

interface ConfigFlags {
  config?: string;
  'no-config'?: boolean;
  allow?: string[];
  'fail-on'?: string[];
}

export interface Taking {
  /** The flags that the file may fill in. */
  table: Record<string, {type: string; multiple?: boolean}>;
  /** Those of them that the command line has settled. */
  settled: ReadonlySet<string>;
  /** Keys that the command takes by itself. */
  also?: string[];
  /** Whether the file's own targets are being run, which is as deliberate as running make. */
  isRun?: boolean;
}

export async function configFileOf(flags: ConfigFlags): Promise<ConfigFile | undefined> {
  return flags['no-config'] ? undefined : findConfig(flags.config);
}

/** `flags`, with the file's keys wherever the command line is silent. */
export function configured<Given extends ConfigFlags>(
  flags: Given,
  file: ConfigFile | undefined,
  taking: Taking,
): Given {
  if (!file) return flags;
  const {table, settled, also = [], isRun} = taking;
  const names = Object.keys(table).filter((name) => keyOf(name) in file.config && !settled.has(name));
  if (!file.named) {
    const keys = [...names.map(keyOf), ...[...also, 'intent'].filter((key) => key in file.config)];
    if (!isRun) refuseUnsafe(file, keys);
    const used = isRun ? ['targets', ...keys] : keys;
    if (used.length > 0) note(`Using ${file.path} from this folder: ${used.join(', ')}.`);
  }
  const taken: ConfigFlags = Object.fromEntries(
    names.map((name) => [name, flagValue(file, keyOf(name), table[name]?.multiple ?? false)]),
  );
  if (taken.allow) taken.allow = taken.allow.filter((rule) => !flags['fail-on']?.includes(rule));
  if (taken['fail-on']) taken['fail-on'] = taken['fail-on'].filter((rule) => !flags.allow?.includes(rule));
  return {...flags, ...taken};
}

export function note(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}
