import {Flags} from '@oclif/core';
import {ReportFiles} from '../report/files/report-files.js';
import {UserError} from '../user-error.js';
import {BaseCommand} from './base.js';
import {configFileOf, configFlags, configured} from './configure.js';
import {durationFlag} from './duration.js';
import {exitCodeOf} from './exit-code.js';
import {judgeFlags, settingsOf} from './judge-flags.js';
import {connectOptions, kubeFlags} from './kube-flags.js';
import {outputFlags} from './output-flags.js';
import {repeatable} from './repeatable.js';
import {filesRead, sourceFlags, sourceOptions} from './source-flags.js';

export default class Watch extends BaseCommand {
  static override summary = 'Watch a controller at work, and judge whether it converges.';

  static override description = `Follows the targets and everything that they own, and never writes. Logs each change, burst, 409 and convergence, then gives a verdict. With "-- COMMAND" it runs the controller behind a proxy that sees every write.

Exits 0 for pass, 1 for fail, 2 if it could not run and 3 for inconclusive. Also answers to "kubectl reconcile watch".`;

  static override usage = 'reconcile-watch TYPE[/NAME]... [FLAGS] [-- COMMAND...]';

  static override examples = [
    {description: 'Watch one Deployment until Ctrl-C', command: 'kubectl reconcile-watch deploy/web -n shop'},
    {
      description: 'Wait for an update to settle',
      command: 'kubectl reconcile-watch widget/a --until-converged --timeout 60s',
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

  static override flags = {
    'all-namespaces': Flags.boolean({char: 'A', summary: 'Watch targets in every namespace.'}),
    selector: Flags.string({char: 'l', helpValue: 'LABELS', summary: 'Watch the targets with these labels.'}),
    with: Flags.string({
      ...repeatable,
      helpValue: 'TYPE[/NAME]',
      summary: "Also follow what the target reads but doesn't own.",
    }),
    for: durationFlag({summary: 'End after this long.'}),
    'until-converged': Flags.boolean({summary: 'End once every target has converged, or at --timeout.'}),
    ...configFlags,
    ...sourceFlags,
    ...outputFlags,
    ...judgeFlags,
    ...kubeFlags,
  };

  async run(): Promise<number> {
    const {flags: given, argv, raw} = await this.parse(Watch);
    if (argv.length === 0) throw new UserError('say what to watch, as in: kubectl reconcile-watch deploy/web');
    const file = await configFileOf(given);
    const flags = configured(given, file, {table: {...judgeFlags, ...kubeFlags}, settled: this.typed(raw)});
    const settings = {...settingsOf(flags), intent: file?.config.intent};
    const {runWatch} = await import('../watch/watch.js');
    const reports = await ReportFiles.open(flags.report, {
      inputs: [file?.path, ...filesRead(flags)],
      record: flags.record,
    });
    const report = await reports.covering('watch', argv.join(' '), () =>
      runWatch({
        targets: argv.map(String),
        inputs: flags.with ?? [],
        selector: flags.selector,
        allNamespaces: flags['all-namespaces'] ?? false,
        connect: connectOptions(flags),
        settings,
        output: flags.output,
        record: flags.record,
        reports,
        ...sourceOptions(flags, this.controllerCommand),
        forMs: flags.for,
        untilConverged: flags['until-converged'] ?? false,
        signal: this.signal,
      }),
    );
    return exitCodeOf(report);
  }
}
