import {Command} from '@oclif/core';
import {UserError} from '../../model/user-error.js';
import {flagOf, valuesOf, type OptionTable, type Values} from '../../library/options/option.js';
import {resolveBooleans, turnedOff} from '../flags/boolean-flags.js';
import type {Token} from '../flags/replay.js';
import {interruption} from '../terminal/interruption.js';
import {writeOutputWhole} from '../terminal/whole-output.js';

interface CommandLine<Table> {
  /** Only the options that were typed, by key. */
  given: Values<Table>;
  args: string[];
  tokens: Token[];
}

/** `run()` returns the exit code, or nothing for 0, and throws UserError for bad input. */
export abstract class BaseCommand extends Command {
  /** Aborted by Ctrl-C, SIGTERM, SIGHUP or a closed stdout. The command then winds down and cleans up. */
  protected readonly signal: AbortSignal = interruption;
  /** What follows `--`. Empty if nothing does. */
  protected controllerCommand: string[] = [];
  /** The flags given as `--flag=false`. */
  protected turnedOff: string[] = [];

  /** `table` is the one that the command's flags were made from. */
  protected async parseOptions<Table extends OptionTable>(table: Table): Promise<CommandLine<Table>> {
    const {flags, argv, raw} = await this.parse();
    const typed = new Set(raw.flatMap((token) => (token.type === 'flag' ? token.flag : [])));
    const entries = Object.entries(table).flatMap(([key, option]): Array<[string, unknown]> => {
      const flag = flagOf(key, option);
      if (typed.has(flag)) return [[key, flags[flag]]];
      return this.turnedOff.includes(flag) ? [[key, false]] : [];
    });
    return {given: valuesOf(table, Object.fromEntries(entries)), args: argv.map(String), tokens: raw};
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
