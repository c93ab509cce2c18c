import {durationOrZero, kubectlOptions} from '../../library/options/declarations.js';
import type {OptionTable} from '../../library/options/option.js';
import {connectOptionsOf, millisecondsOf} from '../../library/run-options.js';
import {DEFAULT_TIMEOUT_MS} from '../../model/settings.js';
import {UserError} from '../../model/user-error.js';
import {flagsOf} from '../flags/oclif-flags.js';
import {pluginTerminal} from '../terminal/plugin-terminal.js';
import {BaseCommand} from './base.js';

const OPTIONS = {
  dryRun: {type: 'boolean', summary: 'List, and change nothing.'},
  yes: {type: 'boolean', char: 'y', summary: "Don't ask before removing."},
  force: {
    type: 'boolean',
    summary: 'Remove the named runs even if they may still be active. Never one that is known to be.',
  },
  timeout: {
    ...durationOrZero,
    summary: 'How long to wait for controllers to remove their finalizers, before removing them (default 30s).',
  },
  output: {char: 'o', choices: ['text', 'json'], summary: 'json: each object, and what became of it.'},
  ...kubectlOptions,
  namespace: {
    char: 'n',
    placeholder: 'NAME',
    summary: 'Only the runs that have something in this namespace (default: all that you can see).',
  },
} as const satisfies OptionTable;

export default class Cleanup extends BaseCommand {
  static override summary = 'List what killed stress runs have left behind, and remove it.';

  static override description = `Finds each run's scratch namespaces, copies, and the CRDs and other cluster-scoped objects that it installed. It leaves alone a run that is still active, whatever a run did not create, and a CRD that is in use. It asks before it removes anything.

Exits 0, or 2 if it could not run or could not remove something.`;

  static override usage = 'reconcile cleanup [RUN]... [FLAGS]';

  static override examples = [
    {description: 'See what is there', command: 'kubectl reconcile cleanup --dry-run'},
    {description: 'Remove what one run left', command: 'kubectl reconcile cleanup bcdfg --yes'},
  ];

  static override strict = false;

  static override flags = flagsOf(OPTIONS);

  async run(): Promise<number> {
    const {given, args: runs} = await this.parseOptions(OPTIONS);
    const [{runCleanup}, {isRunId, RUN_LABEL}] = await Promise.all([
      import('../cleanup/cleanup.js'),
      import('../../cleanup/run-labels.js'),
    ]);
    const stray = runs.find((run) => !isRunId(run));
    if (stray !== undefined) {
      throw new UserError(
        `"${stray}" is not a run ID. Give the five letters in the label ${RUN_LABEL}; --dry-run lists them.`,
      );
    }
    if (given.force && runs.length === 0) throw new UserError('--force is for runs that you name. Add one.');
    if (this.controllerCommand.length > 0) throw new UserError('cleanup runs no command. Leave out "--" and the rest.');
    return runCleanup({
      runs,
      namespace: given.namespace,
      force: given.force ?? false,
      connect: connectOptionsOf(given, pluginTerminal()),
      dryRun: given.dryRun ?? false,
      yes: given.yes ?? false,
      graceMs: millisecondsOf(given.timeout) ?? DEFAULT_TIMEOUT_MS,
      output: given.output ?? 'text',
      signal: this.signal,
    });
  }
}
