import {Flags} from '@oclif/core';
import {DEFAULT_TIMEOUT_MS} from '../history/settings.js';
import {UserError} from '../user-error.js';
import {BaseCommand} from './base.js';
import {durationFlag} from './duration.js';
import {connectOptions, kubeFlags} from './kube-flags.js';

export default class Cleanup extends BaseCommand {
  static override summary = 'List what killed stress runs have left behind, and remove it.';

  static override description = `Finds each run's scratch namespaces, copies, and the CRDs and other cluster-scoped objects that it installed. It leaves alone a run that is still going, whatever a run did not create, and a CRD that is in use. It asks before it removes anything.

Exits 0, or 2 if it could not run or could not remove something.`;

  static override usage = 'reconcile cleanup [RUN]... [FLAGS]';

  static override examples = [
    {description: 'See what is there', command: 'kubectl reconcile cleanup --dry-run'},
    {description: 'Remove what one run left', command: 'kubectl reconcile cleanup bcdfg --yes'},
  ];

  static override strict = false;

  static override flags = {
    'dry-run': Flags.boolean({summary: 'List, and change nothing.'}),
    yes: Flags.boolean({char: 'y', summary: "Don't ask before removing."}),
    force: Flags.boolean({
      summary: "Take the named runs for over where that can't be told. Never one known to be going.",
    }),
    timeout: durationFlag({
      allowZero: true,
      summary: 'How long controllers get to remove their finalizers, before it does (default 30s).',
    }),
    output: Flags.option({
      char: 'o',
      options: ['text', 'json'] as const,
      default: 'text' as const,
      summary: 'json: each object, and what became of it.',
    })(),
    ...kubeFlags,
    namespace: Flags.string({
      char: 'n',
      helpValue: 'NAME',
      summary: 'Only the runs that have something in this namespace (default: all that you can see).',
    }),
  };

  async run(): Promise<number> {
    const {flags, argv} = await this.parse(Cleanup);
    const runs = argv.map(String);
    const [{runCleanup}, {isRunId, RUN_LABEL}] = await Promise.all([
      import('../cleanup/cleanup.js'),
      import('../cleanup/marks.js'),
    ]);
    const stray = runs.find((run) => !isRunId(run));
    if (stray !== undefined) {
      throw new UserError(
        `"${stray}" is no run. Give the five letters in the label ${RUN_LABEL}; --dry-run lists them.`,
      );
    }
    if (flags.force && runs.length === 0) throw new UserError('--force is for runs that you name. Add one.');
    if (this.controllerCommand.length > 0) throw new UserError('cleanup runs no command. Leave out "--" and the rest.');
    return runCleanup({
      runs,
      namespace: flags.namespace,
      force: flags.force ?? false,
      connect: connectOptions(flags),
      dryRun: flags['dry-run'] ?? false,
      yes: flags.yes ?? false,
      graceMs: flags.timeout ?? DEFAULT_TIMEOUT_MS,
      output: flags.output,
      signal: this.signal,
    });
  }
}
