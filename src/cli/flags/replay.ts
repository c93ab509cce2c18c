import type {ConfigFile} from '../../library/config/find.js';
import {fileOptions} from '../../library/options/declarations.js';
import {flagOf, type OptionTable} from '../../library/options/option.js';

export type Token = {type: 'arg'; input: string} | {type: 'flag'; flag: string; input: string};

const SECRET_VALUES = /^(secrets?(?:\.[\w.]*)?\/[^:]+:[^=]+=).*$/is;

/** The arguments and flags as they were typed, less those that a replay chooses itself or must not print or overwrite. */
export function typedWords(tokens: readonly Token[], table: OptionTable): string[] {
  const byFlag = new Map(Object.entries(table).map(([key, option]) => [flagOf(key, option), option]));
  return tokens.flatMap((token) => {
    if (token.type === 'arg') return [token.input];
    const {type, char, replay, sanitize, redact} = byFlag.get(token.flag) ?? {};
    if (replay) return [];
    if (type === 'boolean' && token.input === `--no-${token.flag}`) return [token.input];
    const name = char && token.flag !== 'yes' ? `-${char}` : `--${token.flag}`;
    if (type === 'boolean') return [name];
    return [name, (redact ?? sanitize)?.(token.input) ?? token.input.replace(SECRET_VALUES, '$1<redacted>')];
  });
}

/** What a replay must add to read the same file, with no more consent than this run had, and to spare its output. */
export function configWords(file: ConfigFile | undefined, given: {yes?: boolean}): string[] {
  if (!file) return [];
  const cleared = Object.entries(fileOptions).filter(([key, {replay}]) => replay === 'clear' && key in file.config);
  return [
    ...(file.named ? [] : ['--config', file.path]),
    ...(!file.named && file.config.yes && given.yes === undefined ? ['--yes=false'] : []),
    ...cleared.map(([key, option]) => `--${flagOf(key, option)}=`),
  ];
}
