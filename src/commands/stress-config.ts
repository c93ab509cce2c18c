import type {ConfigFile} from '../config/find.js';
import {commandOf} from '../config/resolve.js';
import {configured, note} from './configure.js';
import {sandboxFlags} from './sandbox-flags.js';
import {stressFlags, type StressFlags} from './stress-flags.js';

interface CommandLine {
  flags: StressFlags;
  /** What follows `--`. */
  command: string[];
  /** The names of the flags on it. */
  typed: ReadonlySet<string>;
  /** Whether it runs the file's own targets. */
  isRun: boolean;
}

/** The flags and the controller's command, from the file wherever the command line is silent. */
export function configuredForStress(
  line: CommandLine,
  file: ConfigFile | undefined,
): Pick<CommandLine, 'flags' | 'command'> {
  const {typed, isRun} = line;
  const hasCommand = line.command.length > 0;
  const takesCommand = !hasCommand && !typed.has('stop') && !typed.has('start');
  const settled = settledForStress(typed, line.flags, hasCommand, file);
  const flags = configured(line.flags, file, {
    table: stressFlags,
    settled,
    also: takesCommand ? ['command'] : [],
    isRun,
  });
  if (file?.config.yes && !file.named && !typed.has('yes') && !flags.sandbox) {
    note(`Ignoring "yes" in ${file.path}: consent takes --yes, or --config ${file.path}.`);
  }
  return {flags, command: file && takesCommand ? commandOf(file) : line.command};
}

/** The flags whose keys stress leaves in the file: those that were typed, and those that the typed ones rule out. */
export function settledForStress(
  typed: ReadonlySet<string>,
  flags: {sandbox?: boolean; shrink?: boolean},
  hasCommand: boolean,
  file: ConfigFile | undefined,
): Set<string> {
  return new Set([
    ...typed,
    // These belong to targets.
    ...['filename', 'kustomize', 'with', 'vary'],
    ...(hasCommand ? ['stop', 'start'] : []),
    ...(typed.has('shrink') || typed.has('shrink-time') ? ['shrink'] : []),
    ...(flags.shrink === false ? ['shrink-time'] : []),
    ...(typed.has('sandbox') && !flags.sandbox ? Object.keys(sandboxFlags) : []),
    ...(file?.named ? [] : ['yes']),
  ]);
}

/** What a replay must add to read the same file, with no more consent than this run had, and to spare its output. */
export function replayWordsFor(file: ConfigFile | undefined, typed: ReadonlySet<string>): string[] {
  if (!file) return [];
  return [
    ...(file.named ? [] : ['--config', file.path]),
    ...(!file.named && file.config.yes && !typed.has('yes') ? ['--yes=false'] : []),
    ...(file.config.record ? ['--record='] : []),
    ...(file.config.report ? ['--report='] : []),
  ];
}
