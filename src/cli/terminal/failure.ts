import {stripVTControlCharacters} from 'node:util';
import {Errors} from '@oclif/core';
import {conceal} from '../../model/conceal.js';
import {printableLines} from '../../model/printable.js';
import {UserError} from '../../model/user-error.js';

/** Says on stderr why a command could not run, and gives its exit code. Only a bug of ours gets a stack trace. */
export function printError(error: unknown, command: string): number {
  if (error instanceof Errors.ExitError) return error.oclif.exit ?? 2;
  process.stderr.write(`error: ${printableLines(conceal(describe(error, command)))}\n`);
  return 2;
}

function describe(error: unknown, command: string): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof UserError || error.name === 'ApiError') return error.message;
  if (error.name === 'AbortError') return 'interrupted before there was anything to judge';
  if (error instanceof Errors.CLIError) {
    const message = stripVTControlCharacters(error.message)
      .replace(/\s*See more help with --help/, '')
      .replace(/^Parsing (--\S+)\s+/, '$1: ');
    return `${message}\nSee "${command} --help".`;
  }
  return `kubectl-reconcile crashed. This is a bug in the tool, not in your controller.\n${error.stack ?? error.message}`;
}
