import {randomInt} from 'node:crypto';
import {Flags, type Interfaces} from '@oclif/core';
import type {StressOptions} from '../stress/options.js';
import {SCENARIOS} from '../stress/scenarios/index.js';
import {UserError} from '../user-error.js';
import {configFlags} from './configure.js';
import {durationFlag} from './duration.js';
import {judgeFlags} from './judge-flags.js';
import {kubeFlags} from './kube-flags.js';
import {outputFlags} from './output-flags.js';
import {repeatable} from './repeatable.js';
import {sandboxFlags, sandboxOptions} from './sandbox-flags.js';
import {parseShard} from './shard.js';
import {sourceFlags} from './source-flags.js';

const DEFAULT_SHRINK_MS = 30_000;

export const stressFlags = {
  filename: Flags.string({
    ...repeatable,
    char: 'f',
    helpValue: 'FILE|DIR|-',
    summary: 'Manifests: CRDs, inputs and the target.',
  }),
  kustomize: Flags.string({
    ...repeatable,
    char: 'k',
    helpValue: 'DIR',
    summary: 'Manifests that "kubectl kustomize" builds from this folder.',
  }),
  with: Flags.string({
    ...repeatable,
    helpValue: 'TYPE[/NAME]',
    summary: 'Copy this live object into each trial too.',
  }),
  vary: Flags.string({
    ...repeatable,
    helpValue: '[TYPE/NAME:]PATH=V1,V2',
    summary: 'A field, and the values to move it between, as YAML. null removes it.',
  }),
  scenario: Flags.string({
    ...repeatable,
    delimiter: ',',
    helpValue: 'A,B',
    summary: `Run only these: ${SCENARIOS.map(({name}) => name).join(', ')}.`,
  }),
  seed: Flags.integer({helpValue: 'N', min: 0, summary: 'Repeat the trials of an earlier run (default: random).'}),
  parallel: Flags.integer({helpValue: 'N', min: 1, summary: 'The most trials to have under way at once.'}),
  shard: Flags.string({
    helpValue: 'I/N',
    summary: 'Run only this share of the trials, with seed 1 unless one is given.',
  }),
  shrink: Flags.boolean({allowNo: true, summary: 'Cut each failure down to its fewest steps (default: on).'}),
  'shrink-time': durationFlag({summary: 'How long to spend on that (default 30s).'}),
  stop: Flags.string({helpValue: 'CMD', summary: 'A shell command that stops a controller that runs elsewhere.'}),
  start: Flags.string({helpValue: 'CMD', summary: 'The shell command that starts it again.'}),
  'same-namespace': Flags.boolean({summary: 'Put the copies in the current namespace, and make no scratch ones.'}),
  'dry-run': Flags.boolean({summary: 'Print the plan, and change nothing.'}),
  'save-config': Flags.string({
    helpValue: 'FILE|-',
    summary: 'With --dry-run, write the plan as a reconcile.yaml to edit. It never overwrites.',
  }),
  yes: Flags.boolean({char: 'y', summary: "Don't ask before creating objects."}),
  sandbox: Flags.boolean({helpGroup: 'SANDBOX', summary: 'Run on a throw-away real control plane.'}),
  ...configFlags,
  ...sandboxFlags,
  ...sourceFlags,
  ...outputFlags,
  ...judgeFlags,
  ...kubeFlags,
};

export type StressFlags = Interfaces.InferredFlags<typeof stressFlags>;

type TrialOptions = Pick<StressOptions, 'scenarios' | 'seed' | 'shard' | 'parallel' | 'shrinkMs'>;
type VenueOptions = Pick<StressOptions, 'sandbox' | 'sameNamespace' | 'restart'>;

/** Which trials to run, and how. */
export function trialOptions(flags: StressFlags): TrialOptions {
  const shard = flags.shard === undefined ? undefined : parseShard(flags.shard);
  const {scenario: scenarios = [], seed = shard ? 1 : randomInt(100_000), parallel} = flags;
  const known = SCENARIOS.map(({name}) => name);
  const unknown = scenarios.find((name) => !known.includes(name));
  if (unknown !== undefined)
    throw new UserError(`--scenario: "${unknown}" is no scenario. They are ${known.join(', ')}.`);
  if (flags.shrink === false && flags['shrink-time'] !== undefined) {
    throw new UserError('--no-shrink leaves no use for --shrink-time. Leave out one of them.');
  }
  const shrinkMs = flags.shrink === false ? 0 : (flags['shrink-time'] ?? DEFAULT_SHRINK_MS);
  return {scenarios, seed, shard, parallel, shrinkMs};
}

/** Where the copies go, and how the controller there is restarted. */
export function venueOptions(flags: StressFlags, command: string[]): VenueOptions {
  const stray = Object.keys(sandboxFlags).find((name) => name in flags);
  if (stray && !flags.sandbox) throw new UserError(`--${stray} is for the sandbox. Add --sandbox, or leave it out.`);
  return {
    sandbox: flags.sandbox ? sandboxOptions(flags) : undefined,
    sameNamespace: flags['same-namespace'] ?? false,
    restart: restartOf(flags, command),
  };
}

function restartOf({stop, start}: {stop?: string; start?: string}, command: string[]): StressOptions['restart'] {
  if (stop === undefined && start === undefined) return undefined;
  if (!stop?.trim() || !start?.trim()) {
    throw new UserError('--stop and --start go together. Give each a command, or leave out both.');
  }
  if (command.length > 0) {
    throw new UserError(
      '--stop and --start are for a controller that runs elsewhere. Leave them out, or "-- COMMAND".',
    );
  }
  return {stop, start};
}
