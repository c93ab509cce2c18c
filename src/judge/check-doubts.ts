import {showCount, showList} from '../model/words.js';
import type {JudgeState} from './judge-state.js';
import {refAt} from './writes/attempt.js';
import type {Episode, FailedReconciles} from '../model/report.js';

/** Two logs of one period rarely begin and end in the same minute. */
const SLACK_MS = 300_000;

/** Why audit logs, controller logs and Events, with no recording, can't give a pass. A source vouches only for what it covers. */
export function checkDoubts(
  {writes, sources, store, now}: JudgeState,
  episodes: Episode[],
  failed: FailedReconciles[],
): string[] {
  const audits = sources.filter(({coverage}) => coverage === 'exact');
  const others = sources.filter(({coverage}) => coverage === 'lower-bound');
  const doubts = others.length > 0 ? stillFailing(episodes, failed) : [];
  if (audits.length === 0 && others.length > 0) {
    const what = others.some(({name}) => name === 'logs') ? 'A controller log shows' : 'Events show';
    return [
      ...doubts,
      `${what} failures, but not whether the controller recovered. Add the audit log, or a recording.`,
    ];
  }
  const [start, end] = [
    Math.min(...audits.map(({from = Infinity}) => from)),
    Math.max(...audits.map(({to = -Infinity}) => to)),
  ];
  // The run's own bounds are those of --since and --until.
  const apart = others.filter(
    ({from = Infinity, to = -Infinity}) =>
      Math.max(from, store.startedAt) < start - SLACK_MS || Math.min(to, now) > end + SLACK_MS,
  );
  if (apart.length > 0) {
    const files = showList(apart.map(({name, detail = name}) => detail));
    doubts.push(
      `No audit log covers the time of ${files}. Add the audit log of that time, or narrow it with --since and --until.`,
    );
  } else if (writes.conflictCounts.hasIndirect) {
    doubts.push(
      'Some 409s are in a controller log or an Event, but in no audit log, so nothing shows whether the controller recovered. Add an audit log that covers those objects at that time.',
    );
  }
  if (writes.clients.busiest(1).length === 0)
    doubts.push('The evidence holds no write. Check the files, and the filters.');
  return doubts;
}

function stillFailing(episodes: Episode[], failed: FailedReconciles[]): string[] {
  const stuck = episodes.filter(({outcome}) => outcome === 'stuck').map(({object}) => refAt(object));
  const going = failed.filter(({stillGoing}) => stillGoing !== false);
  return [
    ...(stuck.length > 0
      ? [
          `Writes to ${showList(new Set(stuck.map(({kind, name}) => `${kind} ${name}`)))} were still failing at the end.`,
        ]
      : []),
    ...(going.length > 0 ? [`Reconciles of ${showCount(going.length, 'object')} kept failing with other errors.`] : []),
  ];
}
