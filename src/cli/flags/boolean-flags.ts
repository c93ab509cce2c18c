import {UserError} from '../../model/user-error.js';

type FlagShapes = Record<string, {type: string; char?: string; allowNo?: boolean}>;

/** kubectl takes `--flag=false`, which oclif would read as true: `--yes=false` must never mean consent. */
export function resolveBooleans(argv: string[], flags: FlagShapes): string[] {
  return argv.flatMap((word) => {
    const [, long, short, value = ''] = /^(?:--([^=]+)|-(\w))=(.*)$/s.exec(word) ?? [];
    const found = Object.entries(flags).find(([name, {char}]) => name === long || (short && char === short));
    if (found?.[1].type !== 'boolean') return [word];
    const [name, {allowNo}] = found;
    if (/^(true|t|1)$/i.test(value)) return [`--${name}`];
    if (/^(false|f|0)$/i.test(value)) return allowNo ? [`--no-${name}`] : [];
    throw new UserError(`--${name} is true or false, not "${value}". Give it with no value to turn it on.`);
  });
}

/** The flags given as `--flag=false` that `resolveBooleans` drops. They must still beat reconcile.yaml. */
export function turnedOff(argv: string[], flags: FlagShapes): string[] {
  return argv
    .filter((word) => resolveBooleans([word], flags).length === 0)
    .flatMap((word) => resolveBooleans([word.replace(/=.*/s, '=true')], flags))
    .map((word) => word.slice('--'.length));
}
