import {withoutLogin} from './kube-flags.js';

type Token = {type: 'arg'; input: string} | {type: 'flag'; flag: string; input: string};

/** What a replay chooses for itself, or must not print or overwrite. */
const LEFT_OUT = new Set(['scenario', 'seed', 'shard', 'output', 'record', 'report', 'token']);
const SECRET_VALUES = /^(secrets?(?:\.[\w.]*)?\/[^:]+:[^=]+=).*$/is;

/** The stress command as it was typed, pinned to its seed. */
export function replayOf(
  tokens: readonly Token[],
  flags: Record<string, {type: string; char?: string}>,
  seed: number,
  controllerCommand: string[],
  added: string[] = [],
): string[] {
  const words = tokens.flatMap((token) => {
    if (token.type === 'arg') return [token.input];
    if (LEFT_OUT.has(token.flag)) return [];
    const {type, char} = flags[token.flag] ?? {};
    if (type === 'boolean' && token.input === `--no-${token.flag}`) return [token.input];
    const name = char && token.flag !== 'yes' ? `-${char}` : `--${token.flag}`;
    if (token.flag === 'server') return [name, withoutLogin(token.input)];
    return type === 'boolean' ? [name] : [name, token.input.replace(SECRET_VALUES, '$1<redacted>')];
  });
  const controller = controllerCommand.length > 0 ? ['--', ...controllerCommand] : [];
  return ['kubectl', 'reconcile-stress', ...words, ...added, '--seed', String(seed), ...controller];
}
