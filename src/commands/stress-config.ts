import type {ConfigFile} from '../config/find.js';
import {sandboxFlags} from './sandbox-flags.js';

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
