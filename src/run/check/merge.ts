import type {NewEntry, RunStarted} from '../../model/entry.js';
import {DEFAULT_TIMEOUT_MS, MIN_QUIET_MS, type Policy, type Settings} from '../../model/settings.js';
import {deduplicate} from './deduplicate.js';
import type {Evidence} from './evidence.js';
import {applyFilter} from './apply-filter.js';
import {withGapsAfterWatches, type IsUndecided} from './ended-watches.js';
import {gapsInShards} from './shards.js';

/** Merges all the evidence into one history, each entry with its time. A single recording comes out unchanged. */
export function* merge(
  evidence: Evidence,
  subject: string,
  given: Partial<Settings>,
  isUndecided: IsUndecided,
): Generator<[NewEntry, number], void> {
  const {filter, recordings} = evidence;
  for (const {run, lastAt} of recordings) [run.at, lastAt].forEach((at) => evidence.cover(at));
  if (evidence.firstAt === Infinity) evidence.cover(0);
  const firstAt = Math.min(Math.max(evidence.firstAt, filter.since), evidence.lastAt);
  const lastAt = Math.max(Math.min(evidence.lastAt, filter.until), firstAt);

  yield [runOf(evidence, subject, given), firstAt];
  for (const source of evidence.sources) yield [source, firstAt];
  const alone = recordings.length === 1 && evidence.sources.length === 0;
  let entries = evidence.entries.sorted();
  if (!alone && recordings.length > 0) entries = withGapsAfterWatches(entries, evidence, lastAt, isUndecided);
  if (!alone) entries = deduplicate(entries, recordings.length);
  for (const {draft, at = lastAt} of filter.active ? applyFilter(entries, evidence) : entries) yield [draft, at];

  for (const {file, end} of recordings) {
    if (!end) evidence.addCoverageNote(`The recording ${file} was cut off before its run ended.`);
  }
  for (const note of evidence.coverageNotes) yield [note, lastAt];
  if (!recordings.every(({end}) => end && end.at <= filter.until)) return;
  const interrupted = recordings.some(({end}) => end?.reason === 'interrupted');
  const recordedEnd = alone ? recordings[0]?.end?.at : undefined;
  yield [{type: 'end', reason: interrupted ? 'interrupted' : 'finished'}, recordedEnd ?? lastAt];
}

function runOf(evidence: Evidence, subject: string, given: Partial<Settings>): RunStarted {
  const runs = evidence.recordings.map(({run: {seq: _seq, at: _at, ...run}}) => run);
  const [stress, watch] = (['stress', 'watch'] as const).map((name) => runs.find(({command}) => command === name));
  if (stress && watch) {
    evidence.addCoverageNote(
      "A watch's recording is not judged for convergence when given with a stress run's. Check it separately.",
      true,
    );
  }
  const settings = {timeoutMs: DEFAULT_TIMEOUT_MS, quietMs: MIN_QUIET_MS};
  const run: RunStarted = stress ?? watch ?? runs[0] ?? {type: 'run', command: 'check', subject, settings};
  const effective = ({settings: recorded}: RunStarted): string => JSON.stringify(overridden(recorded, given));
  if (runs.some((other) => effective(other) !== effective(run))) {
    evidence.addCoverageNote(
      'The recordings have different settings, and all were judged with those of the first. Check them separately, or set the flags that differ.',
      true,
    );
  }
  for (const doubt of gapsInShards(evidence.recordings)) evidence.addCoverageNote(doubt, true);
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
    expect: given.expect ?? recorded.expect,
    policy: {
      allow: now.allow ?? was.allow?.filter((rule) => !now.failOn?.includes(rule)),
      failOn: now.failOn ?? was.failOn?.filter((rule) => !now.allow?.includes(rule)),
      strict: now.strict ?? was.strict,
      maxConflicts: now.maxConflicts ?? was.maxConflicts,
    },
  };
}
