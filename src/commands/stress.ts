import {randomInt} from 'node:crypto';
import {Flags} from '@oclif/core';
import {commandOf, targetsOf} from '../config/resolve.js';
import type {StressOptions} from '../stress/options.js';
import {SCENARIOS} from '../stress/scenarios/index.js';
import {ReportFiles} from '../report/files/report-files.js';
import {UserError} from '../user-error.js';
import {BaseCommand} from './base.js';
import {
  connectOptions,
  filesRead,
  judgeFlags,
  kubeFlags,
  outputFlags,
  settingsOf,
  sourceFlags,
  sourceOptions,
} from './flags.js';
import {configFileOf, configFlags, configured, note} from './configure.js';
import {durationFlag} from './duration.js';
import {replayOf} from './replay.js';
import {sandboxFlags, sandboxOptions} from './sandbox-flags.js';
import {planSaver} from './save-config.js';
import {parseShard} from './shard.js';
import {replayWordsFor, settledForStress} from './stress-config.js';

const repeatable = {multiple: true, multipleNonGreedy: true} as const;
const DEFAULT_SHRINK_MS = 30_000;

export default class Stress extends BaseCommand {
  static override summary = 'Provoke a controller, and judge whether it always ends in the same state.';

  static override description = `Makes copies of the target, takes each to a known spec by a different path, and compares it with a fresh object that has that spec. It changes only its own copies, and removes them afterwards.

Exits 0 for pass, 1 for fail, 2 if it could not run and 3 for inconclusive. Also answers to "kubectl reconcile stress".`;

  static override usage = 'reconcile-stress [TYPE/NAME] [-f FILE]... [FLAGS] [-- COMMAND...]';

  static override examples = [
    {
      description: 'Run your controller on a throw-away control plane',
      command: 'kubectl reconcile-stress -f crd.yaml -f sample.yaml --vary spec.size=1,3 --sandbox -- go run ./cmd',
    },
    {
      description: 'Stress copies of a live object',
      command: 'kubectl reconcile-stress deploy/web --vary spec.replicas=1,3,5 --yes',
    },
    {description: 'Run ./reconcile.yaml', command: 'kubectl reconcile-stress'},
  ];

  static override strict = false;

  static override flags = {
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

  async run(): Promise<number> {
    const {flags: given, argv, raw} = await this.parse(Stress);
    const file = await configFileOf(given);
    const isRun = argv.length === 0 && !given.filename && !given.kustomize;
    const own = {
      target: argv.map(String),
      files: given.filename ?? [],
      kustomize: given.kustomize ?? [],
      with: [],
      vary: [],
    };
    const targets = (isRun ? (file ? targetsOf(file) : []) : [own]).map((each) => ({
      ...each,
      with: given.with ?? each.with,
      vary: given.vary ?? each.vary,
    }));
    if (targets.length === 0) {
      throw new UserError(
        file
          ? `${file.path} names nothing to stress. Add files, target or targets to it, or give -f FILE or TYPE/NAME.`
          : 'say what to stress: manifests with -f, a reconcile.yaml, or a live object, as in: kubectl reconcile-stress deploy/web',
      );
    }
    const typed = this.typed(raw);
    const hasCommand = this.controllerCommand.length > 0;
    const takesCommand = !hasCommand && !typed.has('stop') && !typed.has('start');
    const settled = settledForStress(typed, given, hasCommand, file);
    const flags = configured(given, file, {table: Stress.flags, settled, also: takesCommand ? ['command'] : [], isRun});
    if (file?.config.yes && !file.named && !typed.has('yes') && !flags.sandbox) {
      note(`Ignoring "yes" in ${file.path}: consent takes --yes, or --config ${file.path}.`);
    }
    const command = file && takesCommand ? commandOf(file) : this.controllerCommand;
    const shard = flags.shard === undefined ? undefined : parseShard(flags.shard);
    const {scenario: scenarios = [], seed = shard ? 1 : randomInt(100_000)} = flags;
    const unknown = scenarios.find((name) => !SCENARIOS.some((scenario) => scenario.name === name));
    if (unknown !== undefined) {
      throw new UserError(
        `--scenario: "${unknown}" is no scenario. They are ${SCENARIOS.map(({name}) => name).join(', ')}.`,
      );
    }
    const stray = Object.keys(sandboxFlags).find((name) => name in flags);
    if (stray && !flags.sandbox) throw new UserError(`--${stray} is for the sandbox. Add --sandbox, or leave it out.`);
    const fromStdin = targets.filter(({files}) => files.includes('-')).length;
    if (fromStdin > 1) throw new UserError('several targets cannot all read stdin. Give them files.');
    if (fromStdin > 0 && flags.logs?.includes('-')) {
      throw new UserError('-f and --logs cannot both read stdin. Give one of them a file.');
    }
    const restart = restartOf(flags, command);
    if (flags.shrink === false && flags['shrink-time'] !== undefined) {
      throw new UserError('--no-shrink leaves no use for --shrink-time. Leave out one of them.');
    }
    const settings = {...settingsOf(flags), intent: file?.config.intent};
    const saveTo = given['save-config'];
    const saving = saveTo !== undefined && {
      onPlans: planSaver(saveTo, {flags, targets, command, intent: settings.intent}),
      planOnStderr: saveTo === '-',
    };
    const added = [...this.turnedOff.map((name) => `--${name}=false`), ...replayWordsFor(file, typed)];
    const [{runStress}, {readManifests}, {exitCodeOf}] = await Promise.all([
      import('../stress/stress.js'),
      import('../stress/subject/manifests.js'),
      import('../report/session.js'),
    ]);
    const reports = await ReportFiles.open(flags['dry-run'] ? [] : flags.report, {
      inputs: [file?.path, ...filesRead(flags)],
      folders: {paths: targets.flatMap(({files}) => files), only: '.json'},
      record: flags.record,
    });
    const subject = targets.flatMap(({target}) => target).join(' ');
    const report = await reports.covering('stress', subject, async () =>
      runStress({
        targets: await Promise.all(
          targets.map(async (each) => ({
            target: each.target,
            manifests: await readManifests(each, note, this.signal),
            with: each.with,
            vary: each.vary,
          })),
        ),
        shrinkMs: flags.shrink === false ? 0 : (flags['shrink-time'] ?? DEFAULT_SHRINK_MS),
        restart,
        scenarios,
        seed,
        shard,
        parallel: flags.parallel,
        sameNamespace: flags['same-namespace'] ?? false,
        dryRun: flags['dry-run'] ?? false,
        ...saving,
        yes: flags.yes ?? false,
        sandbox: flags.sandbox ? sandboxOptions(flags) : undefined,
        connect: connectOptions(flags),
        ...sourceOptions(flags, command),
        settings,
        output: flags.output,
        record: flags.record || undefined,
        reports,
        replay: replayOf(raw, Stress.flags, seed, this.controllerCommand, added),
        signal: this.signal,
      }),
    );
    return report ? exitCodeOf(report) : 0;
  }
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
