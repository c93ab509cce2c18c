import {uidOf} from '../../model/object.js';
import {hasCode} from '../../kube/api-error.js';
import type {ResourceType} from '../../kube/cluster.js';
import {follow} from '../../kube/follow.js';
import {UserError} from '../../model/user-error.js';
import type {Write} from '../../model/write.js';
import {conflictKey} from '../conflict-messages.js';
import {DuplicateFilter} from '../duplicate-filter.js';
import {writeEntryOf} from '../indirect-writes.js';
import type {SourceContext} from '../source.js';
import {EventConflicts} from './event-conflicts.js';
import {StatusConflicts} from './status-conflicts.js';
import type {Warnings} from './warnings.js';

const DUPLICATE_WITHIN_MS = 2000;
const SOURCE = {type: 'source', name: 'events', coverage: 'lower-bound'} as const;
const EVENTS: ResourceType = {
  resource: 'events',
  plural: 'events',
  apiVersion: 'v1',
  kind: 'Event',
  namespaced: true,
  verbs: ['list', 'watch'],
};

/** Reads 409s from Events and from the status of followed objects. The latter needs no further permission. */
export async function openEvents(
  context: SourceContext,
  namespace: string | undefined,
  warnings?: Warnings,
): Promise<undefined> {
  const {cluster, history, onWrite, signal} = context;
  const [events, statuses, duplicates] = [
    new EventConflicts(),
    new StatusConflicts(),
    new DuplicateFilter(DUPLICATE_WITHIN_MS),
  ];
  const isNew = (conflict: Write, reporter: string, now: number): boolean =>
    duplicates.isNew(`${conflict.namespace} ${conflictKey(conflict)}`, reporter, now);
  let announced = false;

  history.listen((entry) => {
    if (entry.type !== 'object') return;
    for (const conflict of statuses.take(entry)) {
      if (!isNew(conflict, uidOf(entry.object), entry.at)) continue;
      if (!announced) history.append({...SOURCE, detail: 'conditions only'});
      announced = true;
      history.append(writeEntryOf(conflict, entry.tree), entry.at);
    }
  });

  try {
    await follow(cluster, EVENTS, {
      namespace,
      signal,
      onEvent(change, event) {
        const now = Date.now();
        warnings?.take(change, event);
        for (const conflict of events.take(change, event)) if (isNew(conflict, 'an Event', now)) onWrite(conflict, now);
      },
    });
    history.append(SOURCE);
    announced = true;
  } catch (error) {
    if (signal.aborted) return undefined;
    if (!(error instanceof UserError)) throw error;
    const where = namespace === undefined ? 'in all namespaces' : `in namespace ${namespace}`;
    const why = hasCode(error, 403) ? `reading Events needs "list" and "watch" on events ${where}.` : error.message;
    history.append({...SOURCE, unavailable: why});
  }
  return undefined;
}
