import {BaseCommand} from './base.js';
import {sandboxFlags, sandboxOptions} from './sandbox-flags.js';

export default class Demo extends BaseCommand {
  static override summary = 'Stress a correct controller and a flawed one in a sandbox, and show both verdicts.';

  static override description =
    'Needs no cluster. Exits 0 only if the correct controller passes and the flawed one fails.';

  static override usage = 'reconcile demo [FLAGS]';

  static override examples = ['kubectl reconcile demo'];

  static override flags = {
    'kubernetes-version': sandboxFlags['kubernetes-version'],
    assets: sandboxFlags.assets,
  };

  async run(): Promise<number> {
    const {flags} = await this.parse(Demo);
    const {runDemo} = await import('../demo/demo.js');
    return runDemo(sandboxOptions(flags), this.signal);
  }
}
