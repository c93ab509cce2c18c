import type {Draft, RunStarted} from '../history/entry.js';
import {DEFAULT_TIMEOUT_MS, MIN_QUIET_MS, type Policy, type Settings} from '../history/settings.js';
import {distinct} from './distinct.js';
import type {Evidence} from './evidence.js';
import {narrow} from './narrow.js';
import {withGapsAfterWatches, type IsUndecided} from './outlasted.js';
import {shardDoubts} from './shards.js';

/** One history from all the evidence, each entry with its time. A recording alone comes out as it went in. */
export function* merge(
  evidence: Evidence,
  subject: string,
  given: Partial<Settings>,
  isUndecided: IsUndecided,
): Generator<[Draft, number], void> {
  const {filter, recordings} = evidence;
  for (const {run, lastAt} of recordings) [run.at, lastAt].forEach((at) => evidence.cover(at));
  if (evidence.firstAt === Infinity) evidence.cover(Date.now());
  const firstAt = Math.min(Math.max(evidence.firstAt, filter.since), evidence.lastAt);
  const lastAt = Math.max(Math.min(evidence.lastAt, filter.until), firstAt);

  yield [runOf(evidence, subject, given), firstAt];
  for (const source of evidence.sources) yield [source, firstAt];
  const alone = recordings.length === 1 && evidence.sources.length === 0;
  let pieces = evidence.pieces.sorted();
  if (!alone && recordings.length > 0) pieces = withGapsAfterWatches(pieces, evidence, lastAt, isUndecided);
  if (!alone) pieces = distinct(pieces, recordings.length);
  for (const {draft, at = lastAt} of filter.active ? narrow(pieces, evidence) : pieces) yield [draft, at];

  for (const {file, end} of recordings) {
    if (!end) evidence.limit(`The recording ${file} was cut off before its run ended.`);
  }
  for (const limit of evidence.limits) yield [limit, lastAt];
  if (!recordings.every(({end}) => end && end.at <= filter.until)) return;
  const interrupted = recordings.some(({end}) => end?.reason === 'interrupted');
  const recordedEnd = alone ? recordings[0]?.end?.at : undefined;
  yield [{type: 'end', reason: interrupted ? 'interrupted' : 'finished'}, recordedEnd ?? lastAt];
}

function runOf(evidence: Evidence, subject: string, given: Partial<Settings>): RunStarted {
  const runs = evidence.recordings.map(({run: {seq: _seq, at: _at, ...run}}) => run);
  const [stress, watch] = (['stress', 'watch'] as const).map((name) => runs.find(({command}) => command === name));
  if (stress && watch) {
    evidence.limit('Beside a stress run, a watch is not judged for convergence. Check its recording apart.', true);
  }
  const settings = {timeoutMs: DEFAULT_TIMEOUT_MS, quietMs: MIN_QUIET_MS};
  const run: RunStarted = stress ?? watch ?? runs[0] ?? {type: 'run', command: 'check', subject, settings};
  const effective = ({settings: recorded}: RunStarted): string => JSON.stringify(overridden(recorded, given));
  if (runs.some((other) => effective(other) !== effective(run))) {
    evidence.limit(
      'The recordings have different settings, and all were judged by the first. Check them apart, or give the flags that differ.',
      true,
    );
  }
  for (const doubt of shardDoubts(runs)) evidence.limit(doubt, true);
  const subjects = [...new Set([run, ...runs].map((each) => each.subject))];
  return {...run, shard: undefined, subject: subjects.join(', '), settings: overridden(run.settings, given)};
}

function overridden(recorded: Settings, given: Partial<Settings>): Settings {
  const [was, now]: [Policy, Policy] = [recorded.policy ?? {}, given.policy ?? {}];
  return {
    ...recorded,
    timeoutMs: given.timeoutMs ?? recorded.timeoutMs,
    quietMs: given.quietMs ?? recorded.quietMs,
    intent: given.intent ?? recorded.intent,
    policy: {
      allow: now.allow ?? was.allow?.filter((rule) => !now.failOn?.includes(rule)),
      failOn: now.failOn ?? was.failOn?.filter((rule) => !now.allow?.includes(rule)),
      strict: now.strict ?? was.strict,
      maxConflicts: now.maxConflicts ?? was.maxConflicts,
    },
  };
}
