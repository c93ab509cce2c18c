import {mergeForStress, mergeTargets, namesNoTarget} from '../../library/config/merge.js';
import {printOptions, stressOptions} from '../../library/options/declarations.js';
import {UserError} from '../../model/user-error.js';
import {configFileOf, configOptions, vetFoundFile} from '../flags/config-file.js';
import {flagsOf} from '../flags/oclif-flags.js';
import {configWords, typedWords} from '../flags/replay.js';
import {configSaver, saveConfigOptions} from '../flags/save-config.js';
import {exitCodeOf} from '../terminal/exit-code.js';
import {flagName} from '../terminal/flag-name.js';
import {note} from '../terminal/note.js';
import {BaseCommand} from './base.js';

const OPTIONS = {...stressOptions, ...printOptions, ...configOptions, ...saveConfigOptions};

export default class Stress extends BaseCommand {
  static override summary = 'Provoke a controller, and judge whether it always ends in the same state.';

  static override description = `Makes copies of the target, takes each to a known spec by a different path, and compares it with a fresh object that has that spec. It changes only its own copies, and removes them afterwards.

Exits 0 for pass, 1 for fail, 2 if it could not run and 3 for inconclusive. Also answers to "kubectl reconcile stress".`;

  static override usage = 'reconcile-stress [TYPE/NAME] [-f FILE]... [FLAGS] [-- COMMAND...]';

  static override examples = [
    {
      description: 'Run a Kubebuilder project as it is installed, on a throw-away control plane',
      command: 'kubectl reconcile-stress -k config/default -f config/samples --sandbox -- go run ./cmd',
    },
    {
      description: 'The same for an operator with a chart',
      command: 'kubectl reconcile-stress --helm charts/operator -f sample.yaml --sandbox -- kopf run -A handlers.py',
    },
    {
      description: 'Choose the field and its values',
      command: 'kubectl reconcile-stress -f crd.yaml -f sample.yaml --vary spec.size=1,3 --sandbox -- go run ./cmd',
    },
    {
      description: 'Stress copies of a live object',
      command: 'kubectl reconcile-stress deploy/web --vary spec.replicas=1,3,5 --yes',
    },
    {description: 'Run ./reconcile.yaml', command: 'kubectl reconcile-stress'},
  ];

  static override strict = false;

  static override flags = flagsOf(OPTIONS);

  async run(): Promise<number> {
    const {given, args, tokens} = await this.parseOptions(OPTIONS);
    const file = await configFileOf(given, this.signal);
    const targets = mergeTargets(args, given, file, flagName);
    if (targets.length === 0) {
      throw new UserError(
        file
          ? `${file.path} names nothing to stress. Add files, target or targets to it, or give -f FILE or TYPE/NAME.`
          : 'say what to stress: manifests with -f, a reconcile.yaml, or a live object, as in: kubectl reconcile-stress deploy/web',
      );
    }
    const command = this.controllerCommand.length > 0 ? this.controllerCommand : undefined;
    const {options, taken} = mergeForStress({...given, command}, file);
    vetFoundFile(file, taken, namesNoTarget(args, given));
    if (file?.config.yes && options.yes === undefined && !options.sandbox) {
      note(`Ignoring "yes" in ${file.path}: consent takes --yes, or --config ${file.path}.`);
    }
    const saveConfig = given.saveConfig === undefined ? undefined : configSaver(given.saveConfig, targets, options);
    const replayOf = (seed: number): string[] => [
      ...['kubectl', 'reconcile-stress', ...typedWords(tokens, OPTIONS)],
      ...this.turnedOff.map((flag) => `--${flag}=false`),
      ...configWords(file, given),
      ...['--seed', String(seed), ...(command ? ['--', ...command] : [])],
    ];

    const [{stress}, {terminalHost}, {askConsent}, {printPlans}] = await Promise.all([
      import('../../library/stress.js'),
      import('../terminal/terminal-host.js'),
      import('../terminal/consent.js'),
      import('../terminal/draw-plans.js'),
    ]);
    const result = await stress(targets, options, {
      ...terminalHost({output: options.output, configPath: file?.path}),
      confirm: (plans) => askConsent(plans, options.yes ?? false, this.signal),
      replayOf,
    });
    if ('verdict' in result) return exitCodeOf(result);
    printPlans(result.plans, options.output, given.saveConfig === '-' ? process.stderr : process.stdout);
    await saveConfig?.(result.byTarget);
    return 0;
  }
}
