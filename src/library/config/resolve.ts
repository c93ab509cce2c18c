import {dirname, resolve} from 'node:path';
import {targetOptions} from '../options/declarations.js';
import {valuesOf, type OptionTable, type Values} from '../options/option.js';
import type {ConfigFile} from './find.js';
import {RELATIVE} from './relative.js';
import type {Config, TargetConfig, VaryConfig} from './schema.js';

/** A target as flags would give it. */
export type TargetWords = Required<Values<typeof targetOptions>> & {target: string[]};

type Keys = Pick<ConfigFile, 'path'> & {config: Partial<Config>};

/** The values of the table's options among `keys`, which are in the file at `path`, as seen from the current folder. */
export function valuesIn<Table extends OptionTable>(table: Table, keys: object, path: string): Values<Table> {
  return valuesOf(table, keys, (text, {relative}) => (relative ? RELATIVE[relative].read(text, dirname(path)) : text));
}

/** The controller's command, which runs in the file's folder. */
export function commandOf({path, config: {command = []}}: Keys): string[] {
  const folder = dirname(path);
  if (typeof command === 'string') return ['/bin/sh', '-c', RELATIVE.shell.read(command, folder)];
  if (command.length === 0 || resolve(folder) === process.cwd()) return command;
  return ['/bin/sh', '-c', RELATIVE.shell.read('exec "$@"', folder), 'sh', ...command];
}

/** Each of the file's targets, with what it shares with the others. */
export function targetsOf({path, config}: Keys): TargetWords[] {
  const read = (keys: TargetConfig): Values<typeof targetOptions> =>
    valuesIn(targetOptions, withVaryAsText(keys), path);
  const shared = read(config);
  return (config.targets ?? [{target: config.target}])
    .map((keys) => {
      const own = read(keys);
      const all = (key: keyof typeof targetOptions): string[] => [...(shared[key] ?? []), ...(own[key] ?? [])];
      return {
        target: keys.target?.trim().split(/\s+/) ?? [],
        files: [...new Set(all('files'))],
        kustomize: [...new Set(all('kustomize'))],
        helm: [...new Set(all('helm'))],
        values: all('values'),
        with: [...new Set(all('with'))],
        vary: all('vary'),
      };
    })
    .filter(({target, files, kustomize, helm}) => [target, files, kustomize, helm].flat().length > 0);
}

/** `vary` may be written as maps, which its flag has no form for. */
export function withVaryAsText<Keys extends Pick<TargetConfig, 'vary'>>(
  keys: Keys,
): Omit<Keys, 'vary'> & {vary?: string[]} {
  return {...keys, vary: keys.vary === undefined ? undefined : [keys.vary].flat().map(varyText)};
}

function varyText(vary: VaryConfig): string {
  if (typeof vary === 'string') return vary;
  return `${vary.object ? `${vary.object}:` : ''}${vary.path}=${JSON.stringify(vary.values).slice(1, -1)}`;
}
