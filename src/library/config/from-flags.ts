import {shellWords} from '../../model/shell.js';
import {fileOptions, targetOptions} from '../options/declarations.js';
import {valuesOf, type OptionTable} from '../options/option.js';
import {RELATIVE} from './relative.js';
import type {TargetWords} from './resolve.js';
import type {Config, TargetConfig} from './schema.js';

const SAVED = Object.fromEntries(
  Object.entries(fileOptions).filter(([key, {inFile}]) => inFile !== 'unsaved' && !(key in targetOptions)),
);

/** The keys that say, in a file in `folder`, what these values say here. Targets are written apart. */
export function keysFor(values: object, command: string[], folder: string): Partial<Config> {
  const line = `exec ${shellWords(command)}`;
  const moved = RELATIVE.shell.write(line, folder);
  return {...(command.length > 0 && {command: moved === line ? command : moved}), ...written(SAVED, values, folder)};
}

/** Without `vary`, which comes from the dry run. */
export function targetKeysFor(words: TargetWords, folder: string): TargetConfig {
  return {target: words.target.join(' ') || undefined, ...written(targetOptions, {...words, vary: []}, folder)};
}

function written(table: OptionTable, values: object, folder: string): object {
  const given = Object.entries(values).flatMap(([key, value]: [string, unknown]) => {
    const items = [value].flat().filter((item) => item !== '');
    return items.length > 0 ? [[key, Array.isArray(value) ? items : value] as const] : [];
  });
  return valuesOf(table, Object.fromEntries(given), (text, {relative, redact}) => {
    const saved = relative ? RELATIVE[relative].write(text, folder) : text;
    return redact?.(saved) ?? saved;
  });
}
