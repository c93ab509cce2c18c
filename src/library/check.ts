import type {Report} from '../model/report.js';
import {UserError} from '../model/user-error.js';
import {ReportFiles} from '../report/files/report-files.js';
import {runCheck} from '../run/check/check.js';
import type {Assertions} from './config/merge.js';
import type {Host} from './host.js';
import type {checkOptions} from './options/declarations.js';
import type {Values} from './options/option.js';
import {parseTime} from './options/syntax.js';
import {millisecondsOf, refuseContradictions, settingsOf} from './run-options.js';
import {withReports} from './with-reports.js';

/** Judges saved files, and writes the report files. */
export async function check(
  paths: string[],
  options: Values<typeof checkOptions> & Assertions,
  host: Host,
): Promise<Report> {
  const {signal, progress, nameOf} = host;
  const {namespace, kind: kinds, name, client} = options;
  const now = Date.now();
  const [since, until] = [options.since, options.until].map((time) => (time ? parseTime(time, now) : undefined));
  if (since !== undefined && until !== undefined && since > until) {
    throw new UserError(`${nameOf('since')} is later than ${nameOf('until')}. Swap them.`);
  }
  refuseContradictions(options, nameOf);
  const settings = {
    ...settingsOf(options),
    // Where these are not given, a recording's own apply.
    timeoutMs: millisecondsOf(options.timeout),
    quietMs: millisecondsOf(options.quietPeriod),
  };
  const record = options.record || undefined;
  const reports = await ReportFiles.open(options.report, {inputs: [host.configPath], folders: {paths}, record});
  return reports.covering('check', paths.join(', '), () =>
    runCheck({
      paths,
      filter: {namespace, kinds, name, client, since, until},
      settings,
      record,
      signal,
      observe: withReports(host.observe, reports),
      onNote: (text) => progress.note(text),
    }),
  );
}
