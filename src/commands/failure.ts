import {stripVTControlCharacters} from 'node:util';
import {Errors} from '@oclif/core';
import {printableLines} from '../report/printable.js';
import {UserError} from '../user-error.js';

/** Says on stderr why a command could not run, and gives its exit code. Only a bug of ours gets a stack trace. */
export function complain(error: unknown, spelling: string): number {
  if (error instanceof Errors.ExitError) return error.oclif.exit ?? 2;
  process.stderr.write(`error: ${printableLines(describe(error, spelling))}\n`);
  return 2;
}

function describe(error: unknown, spelling: string): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof UserError || error.name === 'ApiError') return error.message;
  if (error.name === 'AbortError') return 'interrupted before there was anything to judge';
  if (error instanceof Errors.CLIError) {
    const message = stripVTControlCharacters(error.message)
      .replace(/\s*See more help with --help/, '')
      .replace(/^Parsing (--\S+)\s+/, '$1: ');
    return `${message}\nSee "${spelling} --help".`;
  }
  return `kubectl-reconcile crashed. This is a bug in the tool, not in your controller.\n${error.stack ?? error.message}`;
}
