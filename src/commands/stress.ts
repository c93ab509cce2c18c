import {ReportFiles} from '../report/files/report-files.js';
import {BaseCommand} from './base.js';
import {configFileOf, note} from './configure.js';
import {exitCodeOf} from './exit-code.js';
import {settingsOf} from './judge-flags.js';
import {connectOptions} from './kube-flags.js';
import {replayOf} from './replay.js';
import {planSaver} from './save-config.js';
import {filesRead, sourceOptions} from './source-flags.js';
import {configuredForStress, replayWordsFor} from './stress-config.js';
import {stressFlags, trialOptions, venueOptions} from './stress-flags.js';
import {checkStdin, namesNoTarget, targetsFor} from './stress-targets.js';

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

  static override flags = stressFlags;

  async run(): Promise<number> {
    const {flags: given, argv, raw} = await this.parse(Stress);
    const [args, typed] = [argv.map(String), this.typed(raw)];
    const file = await configFileOf(given);
    const targets = targetsFor(args, given, file);
    const line = {flags: given, command: this.controllerCommand, typed, isRun: namesNoTarget(args, given)};
    const {flags, command} = configuredForStress(line, file);
    const [trials, venue] = [trialOptions(flags), venueOptions(flags, command)];
    checkStdin(targets, flags.logs);
    const settings = {...settingsOf(flags), intent: file?.config.intent};
    const saveTo = given['save-config'];
    const saving = saveTo !== undefined && {
      onPlans: planSaver(saveTo, {flags, targets, command, intent: settings.intent}),
      planOnStderr: saveTo === '-',
    };
    const added = [...this.turnedOff.map((name) => `--${name}=false`), ...replayWordsFor(file, typed)];
    const [{runStress}, {readManifests}] = await Promise.all([
      import('../stress/stress.js'),
      import('../stress/subject/manifests.js'),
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
        ...trials,
        ...venue,
        dryRun: flags['dry-run'] ?? false,
        ...saving,
        yes: flags.yes ?? false,
        connect: connectOptions(flags),
        ...sourceOptions(flags, command),
        settings,
        output: flags.output,
        record: flags.record || undefined,
        reports,
        replay: replayOf(raw, stressFlags, trials.seed, this.controllerCommand, added),
        signal: this.signal,
      }),
    );
    return report ? exitCodeOf(report) : 0;
  }
}
