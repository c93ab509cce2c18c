import type {Host} from '../../library/host.js';
import {printerFor, type Output} from '../../report/printer.js';
import {flagName} from './flag-name.js';
import {interruption} from './interruption.js';
import {pluginTerminal} from './plugin-terminal.js';
import {startProgress} from './progress.js';

interface TerminalOptions {
  output?: Output;
  /** Whether text output has a live log. */
  live?: boolean;
  configPath?: string;
}

/** Results go to stdout, progress goes to stderr, and Ctrl-C ends the run. */
export function terminalHost({output = 'text', live = false, configPath}: TerminalOptions = {}): Host {
  return {
    signal: interruption,
    progress: startProgress(),
    logsProgress: !process.stderr.isTTY,
    observe: (censor) => printerFor(output, live, process.stdout, censor),
    nameOf: flagName,
    configPath,
    terminal: pluginTerminal(),
  };
}
