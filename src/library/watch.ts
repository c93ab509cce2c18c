import type {Report} from '../model/report.js';
import {ReportFiles} from '../report/files/report-files.js';
import {runWatch} from '../run/watch/watch.js';
import type {Assertions} from './config/merge.js';
import type {Host} from './host.js';
import type {watchOptions} from './options/declarations.js';
import type {Values} from './options/option.js';
import {
  connectOptionsOf,
  filesRead,
  millisecondsOf,
  refuseContradictions,
  settingsOf,
  sourceOptionsOf,
} from './run-options.js';
import {requestOf, subjectOf} from './watch-request.js';
import {withReports} from './with-reports.js';

/** Watches the targets, and writes the report files. */
export async function watch(
  targets: string[],
  options: Values<typeof watchOptions> & Assertions & {command?: string[]},
  host: Host,
): Promise<Report> {
  const {signal, progress, nameOf, terminal} = host;
  refuseContradictions(options, nameOf);
  const record = options.record || undefined;
  const reports = await ReportFiles.open(options.report, {
    inputs: [host.configPath, ...filesRead(options), ...(options.files ?? [])],
    record,
  });
  const subject = subjectOf(targets, options);
  return reports.covering('watch', subject, async () =>
    runWatch({
      targets,
      subject,
      ...(await requestOf(targets, options, host)),
      inputs: options.with ?? [],
      selector: options.selector,
      allNamespaces: options.allNamespaces ?? false,
      connect: connectOptionsOf(options, terminal),
      settings: settingsOf(options),
      ...sourceOptionsOf(options, nameOf),
      forMs: millisecondsOf(options.for),
      untilConverged: options.untilConverged ?? false,
      record,
      progress,
      showsBriefSteps: !host.logsProgress,
      observe: withReports(host.observe, reports),
      signal,
    }),
  );
}
