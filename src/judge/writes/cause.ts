import type {Explanation} from '../../model/notice.js';
import type {Cause, Episode} from '../../model/report.js';
import type {Member} from '../tree.js';
import {creatorOf, isKubectl} from '../writer.js';
import {contendedOf, isExact, type Attempt} from './attempt.js';
import type {ObjectWrites, Stored} from './recent-writes.js';

/**
 * A cache never lags this much, so a repeated create after this long means that the client did not look for the object.
 */
export const LONGEST_STALENESS_MS = 60_000;

/** Why a write got a 409, from the recent writes to the contended object. `held` is that object, if it is followed. */
export function explain(attempt: Attempt, past: ObjectWrites | undefined, held: Member | undefined): Explanation {
  const {write} = attempt;
  const {message = '', case: conflictCase} = write.rejection ?? {};
  const known = (cause: Cause, winner?: Stored): Explanation => ({cause, certainty: 'known', winner: winnerOf(winner)});
  if (conflictCase === 'apply') {
    const client = /conflicts? with "([^"]+)"/.exec(message)?.[1];
    return {...known('field-ownership'), winner: client === undefined ? undefined : {client}};
  }
  if (conflictCase === 'being-deleted') return known('being-deleted', past?.deletion);
  if (conflictCase === 'precondition' && /UID in (?:the )?precondition/.test(message)) {
    return known(
      'uid-changed',
      [past?.creation, past?.deletion].find((stored) => stored && stored.at <= write.at),
    );
  }
  if (conflictCase === 'exists') return explainExists(attempt, past, held);

  const {stored, certain} = findWinner(attempt, past);
  if (/resourcequotas/.test(contendedOf(write).resource) && (write.rejection?.contended || mayBeCharge(write))) {
    return {...known('quota', stored), certainty: isExact(write) ? 'known' : 'inferred'};
  }
  return stored ? blame(attempt, stored, certain) : {cause: 'unknown', certainty: 'inferred'};
}

/** A log or an Event doesn't say which request failed. The quota's own controller writes the quota itself. */
function mayBeCharge(write: Attempt['write']): boolean {
  return !isExact(write) && !/quota/i.test(write.agent ?? '') && (write.reconciling ?? '') !== write.name;
}

function explainExists(attempt: Attempt, past: ObjectWrites | undefined, held: Member | undefined): Explanation {
  const {write, client} = attempt;
  const creation = past?.creation;
  if (creation && (creation.startedAt ?? creation.at) <= write.at && (past.deletion?.at ?? 0) <= creation.at) {
    const recent = write.at - creation.at < LONGEST_STALENESS_MS;
    return blame(attempt, creation, isExact(write) && (creation.client !== client || recent));
  }
  const manager = held && creatorOf(held.object);
  if (!held || manager === undefined) return {cause: 'unknown', certainty: 'inferred'};
  const at = Date.parse(held.object.metadata.creationTimestamp ?? '');
  return blame(attempt, {seq: held.seq, at, verb: 'create', manager}, false);
}

/** The write that replaced the version that the client sent, where that can be told; else the last one before. */
function findWinner({write}: Attempt, past: ObjectWrites | undefined): {stored?: Stored; certain: boolean} {
  const {requests = [], changes = []} = past ?? {};
  const sent = write.sentVersion;
  const earlier = requests.filter(({at, startedAt = at}) => startedAt <= write.at);
  const change = sent === undefined ? undefined : changes.find(({from}) => from === sent);
  const request =
    earlier.find(({to}) => to !== undefined && to === change?.to) ??
    earlier.findLast(({from}) => from !== undefined && from === sent);
  if (request) return {stored: request, certain: true};
  // The tap gives the version of every write of its client's, so a version that isn't among them is someone else's.
  if (change && write.source === 'tap') {
    const other = earlier.findLast(({client, startedAt = 0}) => !client?.tapped && startedAt <= change.at);
    return {stored: other && other.client?.manager === change.manager ? other : change, certain: true};
  }
  // The client had read the version that it sent, so neither that write nor any before it can have won.
  const unread = earlier.slice(earlier.findLastIndex(({to}) => to !== undefined && to === sent) + 1).at(-1);
  const latest = change ?? changes.findLast(({at}) => at <= write.at);
  const missedRivals =
    write.source === 'tap' && latest && unread?.client?.tapped && latest.to !== unread.to && latest.at > unread.at;
  return {stored: missedRivals ? latest : (unread ?? latest), certain: false};
}

function blame({write, client, tree}: Attempt, stored: Stored, certain: boolean): Explanation {
  const {manager} = stored;
  const ownByManager =
    manager !== undefined &&
    (isExact(write) ? manager === client.manager && !certain : tree.learned.controllers.has(manager));
  const own = stored.client
    ? stored.client === client || (!isExact(write) && tree.learned.controllers.has(stored.client.manager ?? ''))
    : ownByManager;
  return {
    cause: own ? 'stale-cache' : 'rival-writer',
    // kubectl keeps no cache, and each run of it is a client of its own.
    certainty: certain && !(own && isKubectl(client.manager)) ? 'known' : 'inferred',
    winner: winnerOf(stored),
  };
}

function winnerOf(stored: Stored | undefined): Episode['winner'] {
  if (!stored) return undefined;
  const {client, manager, verb, at, seq} = stored;
  return {client: client?.name ?? manager ?? 'another writer', verb, at: Number.isNaN(at) ? undefined : at, seq};
}
