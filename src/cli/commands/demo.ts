import {sandboxOptions} from '../../library/options/declarations.js';
import {flagsOf} from '../flags/oclif-flags.js';
import {BaseCommand} from './base.js';

const OPTIONS = {kubernetesVersion: sandboxOptions.kubernetesVersion, assets: sandboxOptions.assets};

export default class Demo extends BaseCommand {
  static override summary = 'Stress a correct controller and a flawed one in a sandbox, and show both verdicts.';

  static override description =
    'Needs no cluster. Exits 0 only if the correct controller passes and the flawed one fails.';

  static override usage = 'reconcile demo [FLAGS]';

  static override examples = ['kubectl reconcile demo'];

  static override flags = flagsOf(OPTIONS);

  async run(): Promise<number> {
    const {given} = await this.parseOptions(OPTIONS);
    const {runDemo} = await import('../demo/demo.js');
    return runDemo(given);
  }
}
