import {mergeForCheck} from '../../library/config/merge.js';
import {checkOptions, printOptions} from '../../library/options/declarations.js';
import {UserError} from '../../model/user-error.js';
import {keepHeapSmall} from '../../process/small-heap.js';
import {configFileOf, configOptions, vetFoundFile} from '../flags/config-file.js';
import {flagsOf} from '../flags/oclif-flags.js';
import {exitCodeOf} from '../terminal/exit-code.js';
import {BaseCommand} from './base.js';

const OPTIONS = {...checkOptions, ...printOptions, ...configOptions};

export default class Check extends BaseCommand {
  static override summary = 'Judge saved recordings, audit logs and controller logs, with no cluster.';

  static override description = `Tells each file's format from its content, merges the files by time, and explains every 409. Reads native audit logs and those of EKS, GKE, AKS and OpenShift, gzipped or not. A FILE may be a folder, or "-" for stdin.

Exits 0 for pass, 1 for fail, 2 if it could not run and 3 for inconclusive. Also answers to "kubectl reconcile check".`;

  static override usage = 'reconcile-check FILE... [FLAGS]';

  static override examples = [
    {description: 'Judge a recorded run again', command: 'kubectl reconcile-check run.jsonl'},
    {
      description: "Explain one controller's 409s",
      command: 'kubectl reconcile-check audit.log.gz -n shop --client widget-controller',
    },
    {description: "Read a controller's log", command: 'kubectl logs deploy/operator | kubectl reconcile-check -'},
  ];

  static override strict = false;

  static override flags = flagsOf(OPTIONS);

  async run(): Promise<number> {
    const {given, args} = await this.parseOptions(OPTIONS);
    // Here, what follows "--" is more files.
    const paths = [...args, ...this.controllerCommand];
    if (paths.length === 0) {
      throw new UserError('say what to check, as in: kubectl reconcile-check audit.log. Give "-" to read stdin.');
    }
    const file = await configFileOf(given, this.signal);
    const {options, taken} = mergeForCheck(given, file);
    vetFoundFile(file, taken);
    const [{check}, {terminalHost}] = await Promise.all([
      import('../../library/check.js'),
      import('../terminal/terminal-host.js'),
    ]);
    keepHeapSmall();
    return exitCodeOf(await check(paths, options, terminalHost({output: options.output, configPath: file?.path})));
  }
}
