import type {Episode, FailedReconciles, Report} from '../model/report.js';
import {showCount, showSpan} from '../model/words.js';
import {drawList, firstOf} from './list.js';
import type {Style} from './style.js';
import {drawTable} from './draw-table.js';

const MOST_ROWS = 10;
const MOST_FAILURES = 5;
const DAY_MS = 86_400_000;

/** A row for each episode, in the judge's order, which puts what matters first. */
export function drawEpisodeTable(episodes: Episode[], nameOf: (episode: Episode) => string, style: Style): string[] {
  const shown = episodes.slice(0, MOST_ROWS);
  const days = shown.flatMap(({undated, startedAt, endedAt}) => (undated ? [] : [startedAt, endedAt].map(dayOf)));
  const isOneDay = new Set(days).size === 1;
  const timeOf = (at: number, undated?: boolean): string => {
    const time = new Date(at).toISOString();
    return undated ? '?' : isOneDay ? time.slice(11, 19) : `${time.slice(5, 10)} ${time.slice(11, 16)}`;
  };
  const rows = shown.map((episode) => [
    episode.client,
    nameOf(episode),
    String(episode.count),
    timeOf(episode.startedAt, episode.undated),
    timeOf(episode.endedAt, episode.undated),
    stateOf(episode),
  ]);
  const day = isOneDay ? ` on ${new Date((days[0] ?? 0) * DAY_MS).toISOString().slice(0, 10)}` : '';
  return [
    style.paint('bold', `409s${day}${days.length > 0 ? ' (UTC)' : ''}, what matters first:`),
    drawTable(['Controller', 'Object', 'Count', 'First', 'Last', 'Still going'], rows, [2], style, 'plain'),
    ...(episodes.length > shown.length ? [`and ${episodes.length - shown.length} more; -o json lists them`] : []),
  ];
}

export function drawFailedReconciles({failedReconciles = []}: Report, style: Style): string[] {
  return drawList('Other errors', firstOf(failedReconciles.map(describeFailures), MOST_FAILURES), style);
}

function dayOf(at: number): number {
  return Math.floor(at / DAY_MS);
}

function stateOf({outcome, stillGoing}: Episode): string {
  if (outcome === 'stuck') return stillGoing ? 'yes: stuck' : 'stuck';
  if (outcome === 'open') return stillGoing === undefined ? 'unknown' : stillGoing ? 'yes' : 'no: stopped';
  return outcome === 'recovered' ? 'recovered' : 'no: not retried';
}

function describeFailures(failures: FailedReconciles): string {
  const {client, namespace, name, code, message, count, startedAt, endedAt, stillGoing} = failures;
  const object = name === undefined ? '' : ` of ${namespace === undefined ? '' : `${namespace}/`}${name}`;
  const error = code === undefined ? 'another error (see the log)' : `a ${code}`;
  const span = endedAt > startedAt ? ` over ${showSpan(endedAt - startedAt)}` : '';
  const state = stillGoing === undefined ? '' : stillGoing ? ', still going' : ', then stopped';
  return `${client}: ${showCount(count, 'reconcile')}${object} failed with ${error}${span}${state}${message ? `: ${message}` : ''}`;
}
