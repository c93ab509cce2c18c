import {UserError} from '../model/user-error.js';
import type {StandIn} from './stand-in.js';

// `${args}` and `${certs}` are shell variables, so they don't match.
const ARGS = /(?<!\$)\{args\}/;
const CERTS = /(?<!\$)\{certs\}/;

/** The command that runs a line in the shell. `{args}` in the line becomes the shell's own arguments, so each stays whole. */
export function inShell(line: string): string[] {
  if (!ARGS.test(line)) return ['/bin/sh', '-c', line];
  return ['/bin/sh', '-c', line.split(ARGS).join('"$@"'), 'sh', '{args}'];
}

/** The command with `{kubeconfig}`, `{certs}` and `{args}` filled in. */
export function fillIn(command: string[], kubeconfig: string, {args, certs}: Partial<StandIn> = {}): string[] {
  const mentions = (placeholder: RegExp): boolean => command.some((word) => placeholder.test(word));
  if (mentions(ARGS) && !args) {
    throw new UserError(
      "{args} stands for the arguments of the operator's container, and no operator was found. Give stress the operator's manifests with -k, --helm or -f, or write the arguments out.",
    );
  }
  if (mentions(CERTS) && certs === undefined) {
    throw new UserError(
      "{certs} stands for the operator's serving certificate, and no operator or webhook was found. Give stress the operator's manifests with -k, --helm or -f.",
    );
  }
  if (command.some((word) => word !== '{args}' && ARGS.test(word))) {
    throw new UserError(`{args} must be a word of its own. With a shell, write: sh -c 'exec PROGRAM "$@"' sh {args}`);
  }
  const filled = (word: string): string => word.split(CERTS).join(certs).split('{kubeconfig}').join(kubeconfig);
  return command.flatMap((word) => (word === '{args}' ? (args ?? []) : filled(word)));
}
