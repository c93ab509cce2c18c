import type {Report} from '../model/report.js';
import type {Style} from './style.js';
import {wrap} from '../model/lines.js';
import {showCount} from '../model/words.js';

const NOT_OBSERVABLE = 'not observable, since a watch never shows a rejected write. To see them,';
const HINTS: Record<Report['command'], string> = {
  watch: `${NOT_OBSERVABLE} start the controller with "-- COMMAND", or give --audit-log FILE or --logs FILE.`,
  stress: `${NOT_OBSERVABLE} start the controller with "-- COMMAND", use --sandbox or give --audit-log FILE.`,
  check:
    "not observable in these files. To see them, add an audit log or the controller's log, " +
    'or record a run with "-- COMMAND".',
};

/** Whether 409s were counted, but only by sources that miss some. */
export function isLowerBound({sources, counts}: Report): boolean {
  const counted = counts.conflicts !== null || counts.alreadyExists !== null;
  return counted && !sources.some(({coverage, unavailable}) => coverage === 'exact' && !unavailable);
}

export function atLeast(report: Report): string {
  return isLowerBound(report) ? 'at least ' : '';
}

export function drawCounts(report: Report, {width}: Style): string[] {
  const {changes, bursts, gaps, provoked} = report.counts;
  const seen = [showCount(changes, 'change'), showCount(bursts, 'burst'), showCount(gaps, 'gap')];
  return [
    ...wrap(seen.join(', '), width, 'Seen: '),
    ...wrap(describeRejected(report), width, '409s: '),
    ...(provoked && provoked.conflicts + provoked.alreadyExists > 0
      ? wrap(
          `and, under injected faults, ${provoked.conflicts} Conflict, ${provoked.alreadyExists} AlreadyExists`,
          width,
          '      ',
        )
      : []),
    ...report.sources.flatMap(({name, unavailable}) =>
      unavailable ? wrap(`${name} is unavailable: ${unavailable}`, width, '      ') : [],
    ),
  ];
}

function describeRejected(report: Report): string {
  const {conflicts, alreadyExists} = report.counts;
  if (conflicts === null && alreadyExists === null) return HINTS[report.command];
  const seenBy = ['exact', 'lower-bound'].flatMap((coverage) => {
    const working = report.sources.filter((source) => source.coverage === coverage && !source.unavailable);
    return working.length > 0 ? `${[...new Set(working.map(({name}) => name))].join(', ')}: ${coverage}` : [];
  });
  const amounts = `${conflicts ?? 'unknown'} Conflict, ${alreadyExists ?? 'unknown'} AlreadyExists`;
  return `${atLeast(report)}${amounts} (${seenBy.join('; ')})`;
}
