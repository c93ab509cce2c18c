import {Flags} from '@oclif/core';
import {ReportFiles} from '../report/files/report-files.js';
import {UserError} from '../user-error.js';
import {BaseCommand} from './base.js';
import {configFileOf, configFlags, configured} from './configure.js';
import {exitCodeOf} from './exit-code.js';
import {judgeFlags, settingsOf} from './judge-flags.js';
import {momentFlag} from './moment.js';
import {outputFlags} from './output-flags.js';
import {repeatable} from './repeatable.js';

const helpGroup = 'FILTER';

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

  static override flags = {
    namespace: Flags.string({helpGroup, char: 'n', helpValue: 'NAME', summary: 'Only objects in this namespace.'}),
    kind: Flags.string({
      ...repeatable,
      helpGroup,
      helpValue: 'TYPE',
      delimiter: ',',
      summary: 'Only objects of this type: Deployment, deploy or deployments.apps.',
    }),
    name: Flags.string({helpGroup, helpValue: 'NAME', summary: 'Only objects with this name.'}),
    client: Flags.string({
      helpGroup,
      helpValue: 'TEXT',
      summary: 'Only the 409s of users or agents that contain this.',
    }),
    since: momentFlag({helpGroup, summary: 'Only from this time on: RFC 3339, or an age such as 2h.'}),
    until: momentFlag({helpGroup, summary: 'Only up to this time.'}),
    ...configFlags,
    ...outputFlags,
    ...judgeFlags,
  };

  async run(): Promise<number> {
    const {flags: given, argv, raw} = await this.parse(Check);
    // Here, what follows "--" is more files.
    const paths = [...argv.map(String), ...this.controllerCommand];
    if (paths.length === 0) {
      throw new UserError('say what to check, as in: kubectl reconcile-check audit.log. Give "-" to read stdin.');
    }
    const file = await configFileOf(given);
    // A recording's own timings say how it was run, so a file that merely lies here doesn't replace them.
    const settled = new Set([...this.typed(raw), ...(file?.named ? [] : ['timeout', 'quiet-period'])]);
    const flags = configured(given, file, {table: judgeFlags, settled});
    const {namespace, kind: kinds, name, client, since, until} = flags;
    if (since !== undefined && until !== undefined && since > until) {
      throw new UserError('--since is later than --until. Swap them.');
    }
    const settings = {
      policy: settingsOf(flags).policy,
      timeoutMs: flags.timeout,
      quietMs: flags['quiet-period'],
      intent: file?.config.intent,
    };
    const [{runCheck}, {printerFor}, {startProgress}] = await Promise.all([
      import('../check/check.js'),
      import('../report/printer.js'),
      import('../report/progress.js'),
    ]);
    const [printer, progress] = [printerFor(flags.output, false, process.stdout), startProgress()];
    const reports = await ReportFiles.open(flags.report, {
      inputs: [file?.path],
      folders: {paths},
      record: flags.record,
    });
    const report = await reports.covering('check', paths.join(', '), () =>
      runCheck({
        paths,
        filter: {namespace, kinds, name, client, since, until},
        settings,
        record: flags.record,
        reports,
        signal: this.signal,
        onNotice: (notice) => printer.notice(notice),
        onNote: (text) => progress.note(text),
      }),
    );
    printer.report(report);
    await reports.write(report);
    return exitCodeOf(report);
  }
}
