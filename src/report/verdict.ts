import type {Finding, Verdict} from '../model/report.js';

/** Whether a finding is shown as an error. A warning that `--strict` fails on is still shown as a warning. */
export function isError({severity, allowed}: Finding): boolean {
  return severity === 'error' && !allowed;
}

/** The heading over a report's `reasons`. */
export function titleOfReasons(verdict: Verdict): string {
  return verdict === 'inconclusive' ? 'Why the result is inconclusive' : 'Other reasons why this is not a pass';
}
