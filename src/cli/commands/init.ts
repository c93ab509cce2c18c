import {lstatSync} from 'node:fs';
import {writeFile} from 'node:fs/promises';
import {Flags} from '@oclif/core';
import {CONFIG_NAME} from '../../library/config/find.js';
import {printableLines} from '../../model/printable.js';
import {messageOf, UserError} from '../../model/user-error.js';
import {BaseCommand} from './base.js';

export default class Init extends BaseCommand {
  static override summary = 'Write a reconcile.yaml for the operator in this folder.';

  static override description =
    'Finds the manifests that install the operator, its samples and the command that starts it. ' +
    'It knows Kubebuilder, the Operator SDK, Helm charts, kopf, the Java Operator SDK and kube-rs. ' +
    'It asks nothing, runs nothing and never overwrites.';

  static override usage = 'reconcile init [--dry-run]';

  static override examples = ['kubectl reconcile init'];

  static override flags = {'dry-run': Flags.boolean({summary: 'Print the file, and write nothing.'})};

  async run(): Promise<void> {
    const {flags} = await this.parse(Init);
    if (this.controllerCommand.length > 0) {
      throw new UserError(
        `init finds the command itself. Leave out "--", and edit command in ${CONFIG_NAME} afterwards.`,
      );
    }
    if (!flags['dry-run'] && lstatSync(CONFIG_NAME, {throwIfNoEntry: false})) {
      throw new UserError(
        `${CONFIG_NAME} exists, and init never overwrites. Run it with "kubectl reconcile-stress", or see what init would write with --dry-run.`,
      );
    }
    const [{propose}, {proposalToYaml, summaryOf}] = await Promise.all([
      import('../init/propose.js'),
      import('../init/proposal-text.js'),
    ]);
    const proposal = propose(process.cwd());
    if (flags['dry-run']) return void process.stdout.write(proposalToYaml(proposal));
    await writeFile(CONFIG_NAME, proposalToYaml(proposal), {flag: 'wx'}).catch((error: unknown) => {
      throw new UserError(`Cannot write ${CONFIG_NAME}: ${messageOf(error)}. Use --dry-run to print it.`);
    });
    process.stdout.write(`${printableLines(summaryOf(proposal))}\n`);
  }
}
