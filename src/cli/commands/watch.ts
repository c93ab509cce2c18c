import {mergeForWatch} from '../../library/config/merge.js';
import {printOptions, watchOptions} from '../../library/options/declarations.js';
import {namesNothing} from '../../library/watch-request.js';
import {UserError} from '../../model/user-error.js';
import {keepHeapSmall} from '../../process/small-heap.js';
import {configFileOf, configOptions, vetFoundFile} from '../flags/config-file.js';
import {flagsOf} from '../flags/oclif-flags.js';
import {exitCodeOf} from '../terminal/exit-code.js';
import {BaseCommand} from './base.js';

const OPTIONS = {...watchOptions, ...printOptions, ...configOptions};

export default class Watch extends BaseCommand {
  static override summary = 'Watch a controller at work, and judge whether it converges.';

  static override description = `Follows the targets and everything that they own, and never writes. Logs each change, burst, 409 and convergence, then gives a verdict. With "-- COMMAND" it runs the controller behind a proxy that sees every write.

With "all", or -A and no target, it shows only the fights, loops and stuck writes on any kind, by the client that causes them.

Exits 0 for pass, 1 for fail, 2 if it could not run and 3 for inconclusive. Also answers to "kubectl reconcile watch".`;

  static override usage = 'reconcile-watch (TYPE[/NAME]... | -f FILE | -k DIR | all | -A) [FLAGS] [-- COMMAND...]';

  static override examples = [
    {description: 'Watch one Deployment until Ctrl-C', command: 'kubectl reconcile-watch deploy/web -n shop'},
    {
      description: 'Wait for a deploy to settle',
      command: 'kubectl reconcile-watch -f app.yaml --until-converged --timeout 60s',
    },
    {
      description: 'Find the controller that is misbehaving',
      command: 'kubectl reconcile-watch -A --audit-log audit.log',
    },
    {
      description: 'See 409s from an audit log',
      command: 'kubectl reconcile-watch widgets -l app=shop --audit-log audit.log',
    },
    {
      description: "See 409s in the controller's log",
      command: 'kubectl reconcile-watch widgets --logs deploy/operator --logs-namespace operators',
    },
    {description: 'See 409s by running the controller', command: 'kubectl reconcile-watch widgets -A -- go run ./cmd'},
  ];

  static override strict = false;

  static override flags = flagsOf(OPTIONS);

  async run(): Promise<number> {
    const {given, args} = await this.parseOptions(OPTIONS);
    if (namesNothing(args, given)) throw new UserError('say what to watch, as in: kubectl reconcile-watch deploy/web');
    const file = await configFileOf(given, this.signal);
    const {options, taken} = mergeForWatch({...given, command: this.controllerCommand}, file);
    vetFoundFile(file, taken);
    const [{watch}, {terminalHost}] = await Promise.all([
      import('../../library/watch.js'),
      import('../terminal/terminal-host.js'),
    ]);
    keepHeapSmall();
    return exitCodeOf(
      await watch(args, options, terminalHost({output: options.output, live: true, configPath: file?.path})),
    );
  }
}
