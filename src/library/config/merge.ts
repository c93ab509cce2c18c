import {UserError} from '../../model/user-error.js';
import {
  kubectlOptions,
  printOptions,
  sandboxOptions,
  stressOptions,
  targetOptions,
  verdictOptions,
} from '../options/declarations.js';
import type {NameOf, OptionTable, Values} from '../options/option.js';
import type {ConfigFile} from './find.js';
import {commandOf, targetsOf, valuesIn, type TargetWords} from './resolve.js';
import type {Config} from './schema.js';

export type Assertions = Pick<Config, 'intent' | 'expect'>;
type Given = Assertions & Values<typeof verdictOptions>;
export type GivenForStress = Assertions &
  Values<typeof stressOptions & typeof printOptions> &
  Pick<Config, 'exec'> & {command?: string[]};

export interface Merged<Options> {
  /** The given options, and the file's wherever those are silent. */
  options: Options;
  /** The keys that came from the file. */
  taken: string[];
}

export function mergeForCheck<Options extends Given>(
  given: Options,
  file: ConfigFile | undefined,
): Merged<Options & Assertions> {
  // A recording's own timings say how it was run, so a file that was not asked for doesn't replace them.
  return merge(given, file, verdictOptions, file?.named ? [] : ['timeout', 'quietPeriod']);
}

export function mergeForWatch<Options extends Given>(
  given: Options,
  file: ConfigFile | undefined,
): Merged<Options & Assertions> {
  return merge(given, file, {...verdictOptions, ...kubectlOptions}, []);
}

export function mergeForStress<Options extends GivenForStress>(
  given: Options,
  file: ConfigFile | undefined,
): Merged<Options & GivenForStress> {
  const {command, stop, start, shrink, shrinkTime, sandbox} = given;
  const ruledOut = [
    ...Object.keys(targetOptions),
    ...(command ? ['stop', 'start'] : []),
    ...(stop === undefined && start === undefined ? [] : ['command', 'upgradeFrom']),
    ...(shrinkTime === undefined ? [] : ['shrink']),
    ...(shrink === false ? ['shrinkTime'] : []),
    ...(sandbox === false ? Object.keys(sandboxOptions) : []),
    // Consent comes only from a file that the user named.
    ...(file?.named ? [] : ['yes']),
  ];
  const withoutFlags = file && {command: file.config.command && commandOf(file), exec: file.config.exec};
  return merge(given, file, {...stressOptions, ...printOptions}, ruledOut, withoutFlags);
}

/** Whether the options leave it to the file to say what to stress. */
export function namesNoTarget(target: string[], {files, kustomize, helm}: Values<typeof targetOptions>): boolean {
  return target.length === 0 && !files && !kustomize && !helm;
}

/** The given target, or else the file's targets. Empty if there is neither. */
export function mergeTargets(
  target: string[],
  given: Values<typeof targetOptions>,
  file: ConfigFile | undefined,
  name: NameOf,
): TargetWords[] {
  const {files = [], kustomize = [], helm = []} = given;
  const own = {target, files, kustomize, helm, values: [], with: [], vary: []};
  const targets = namesNoTarget(target, given) ? (file ? targetsOf(file) : []) : [own];
  if (given.values && targets.length > 0 && targets.every((each) => each.helm.length === 0)) {
    throw new UserError(`${name('values')} is for a chart. Add ${name('helm')}, or leave it out.`);
  }
  return targets.map((each) => ({
    ...each,
    values: given.values ?? each.values,
    with: given.with ?? each.with,
    vary: given.vary ?? each.vary,
  }));
}

function merge<Options extends Given>(
  given: Options,
  file: ConfigFile | undefined,
  table: OptionTable,
  ruledOut: string[],
  withoutFlags: object = {},
): Merged<Options> {
  if (!file) return {options: given, taken: []};
  const {intent, expect} = file.config;
  const offered = Object.entries<unknown>({
    ...valuesIn(table, file.config, file.path),
    ...withoutFlags,
    intent,
    expect,
  });
  const taken: Given = Object.fromEntries(
    offered.filter(
      ([key, value]) => value !== undefined && given[key as keyof Given] === undefined && !ruledOut.includes(key),
    ),
  );
  if (taken.allow) taken.allow = taken.allow.filter((rule) => !given.failOn?.includes(rule));
  if (taken.failOn) taken.failOn = taken.failOn.filter((rule) => !given.allow?.includes(rule));
  return {options: {...given, ...taken}, taken: Object.keys(taken)};
}
