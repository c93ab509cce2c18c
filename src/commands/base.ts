import {Command} from '@oclif/core';
import {UserError} from '../user-error.js';
import {resolveBooleans, turnedOff} from './boolean-flags.js';
import {interruption} from './interruption.js';
import {writeOutputWhole} from './whole-output.js';

/** `run()` returns the exit code, or nothing for 0, and throws UserError for bad input. */
export abstract class BaseCommand extends Command {
  /** Aborted by Ctrl-C, SIGTERM, SIGHUP or a closed stdout. The command then winds down and cleans up. */
  protected readonly signal: AbortSignal = interruption;
  /** What follows `--`. Empty if nothing does. */
  protected controllerCommand: string[] = [];
  /** The flags given as `--flag=false`. */
  protected turnedOff: string[] = [];

  /** The names of the flags on the command line. */
  protected typed(tokens: ReadonlyArray<{type: string; flag?: string}>): Set<string> {
    return new Set([...tokens.flatMap(({flag}) => flag ?? []), ...this.turnedOff]);
  }

  protected override async init(): Promise<void> {
    await super.init();
    writeOutputWhole();
    const dashes = this.argv.indexOf('--');
    if (dashes !== -1) {
      this.controllerCommand = this.argv.slice(dashes + 1);
      this.argv = this.argv.slice(0, dashes);
      if (this.controllerCommand.length === 0) {
        throw new UserError('nothing follows "--". Give the command that starts the controller: -- go run ./cmd');
      }
    }
    this.turnedOff = turnedOff(this.argv, this.ctor.flags ?? {});
    this.argv = resolveBooleans(this.argv, this.ctor.flags ?? {});
  }
}
