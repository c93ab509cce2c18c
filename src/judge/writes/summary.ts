import type {Cause, Episode, Outcome} from '../../model/report.js';
import {showDuration, showList, showSpan} from '../../model/words.js';
import {refAt} from './attempt.js';
import {LONGEST_STALENESS_MS} from './cause.js';

type EpisodeFacts = Omit<Episode, 'summary'>;

const CAUSES: Record<Cause, (episode: EpisodeFacts, winner: string) => [happened: string, change: string]> = {
  'stale-cache': (episode) => {
    if (episode.reason === 'Conflict') {
      return [
        'It wrote from a copy that lacked its own last write.',
        'Requeue on a Conflict, or patch without a resourceVersion.',
      ];
    }
    const age = Math.max(0, episode.endedAt - (episode.winner?.at ?? episode.endedAt));
    return age < LONGEST_STALENESS_MS
      ? [
          `It had created the object itself ${showDuration(age)} before, and what it had read didn't show that.`,
          'Treat AlreadyExists as a reason to requeue.',
        ]
      : [
          'It had created the object itself long before, so its cache filters it out or it never looks.',
          "Check the cache's selectors.",
        ];
  },
  'rival-writer': ({reason}, winner) =>
    reason === 'Conflict'
      ? [
          `${winner} wrote the object between its read and its write.`,
          'Read again and retry, or patch only its own fields.',
        ]
      : [`${winner} had created the object.`, 'Give the object one owner, or adopt it on AlreadyExists.'],
  quota: ({failed = [], winner}, name) => {
    const requests = showList(failed.map((address) => `${refAt(address).kind} ${refAt(address).name}`));
    return [
      `The API server could not charge ${requests || 'a request'} to the quota, because ${winner ? name : 'another writer'} was writing the quota.`,
      'Retry the request, and write the quota less often.',
    ];
  },
  'field-ownership': (_, winner) => [
    `Its apply sets fields that ${winner} owns.`,
    'Leave those fields out, or force the apply.',
  ],
  'being-deleted': () => [
    'An object of that name was still being deleted.',
    'Retry until it has gone, and check its finalizers.',
  ],
  'uid-changed': () => [
    'The object that it had read was deleted, or replaced by another of that name.',
    'Read it again, and keep state by UID.',
  ],
  unknown: ({reason}) => [
    "The write that won is not in the evidence; the API server's audit log would show it.",
    reason === 'Conflict' ? 'Retry from a fresh read.' : "Check the cache's selectors, or adopt the object.",
  ],
};

const OUTCOMES: Record<Outcome, (change: string, judged: boolean) => string> = {
  recovered: () => 'A later write went through, so nothing was lost.',
  superseded: (change, judged) =>
    judged
      ? 'No retry was needed, so this is harmless.'
      : `It was not retried, which is harmless only if the write was no longer needed. Otherwise: ${change}`,
  stuck: (change) => `It never recovered, so this needs fixing. ${change}`,
  open: (change) => `The evidence doesn't show whether it recovered. If it didn't: ${change}`,
};

interface Evidence {
  /** The objects were seen too, so that a write that was never retried is known not to be missed. */
  isJudged: boolean;
  exact: boolean;
  /** From the last 409 to the end of the evidence. */
  quietMs?: number;
}

export function summaryOf(episode: EpisodeFacts, evidence: Evidence): string {
  const {client, count, reason, object, cause, winner} = episode;
  const {exact} = evidence;
  const {kind, name} = refAt(object, undefined, exact ? undefined : '(name unknown)');
  const [happened, change] = CAUSES[cause](episode, winner?.client ?? 'another writer');
  const got = `${reason} ${exact ? '' : 'at least '}${count === 1 ? 'once' : `${count} times`}`;
  return `${client} got ${got} on ${kind} ${name}. ${happened} ${endingOf(episode, change, evidence)}`;
}

function endingOf(episode: EpisodeFacts, change: string, {isJudged, exact, quietMs = 0}: Evidence): string {
  const {outcome, stillGoing, startedAt, endedAt} = episode;
  if (outcome === 'stuck' && stillGoing && !exact)
    return `It had been failing for ${showSpan(endedAt - startedAt)}, with growing back-off, when the log ended, so this needs fixing. ${change}`;
  if (outcome === 'open' && stillGoing === false)
    return `It stopped ${showSpan(quietMs)} before the end, so it has probably recovered or given up.`;
  return OUTCOMES[outcome](change, isJudged);
}
