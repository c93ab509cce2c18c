import {NOISY_RESOURCES} from '../../model/resource.js';
import type {Rule} from '../rule.js';
import type {Tree} from '../tree.js';
import {showDuration, showList} from '../../model/words.js';
import {keyOf} from '../../model/address.js';
import {contendedOf, refAt, type Attempt} from '../writes/attempt.js';

/** Thirty rapid patches cost a healthy Deployment up to 24 Conflicts. */
const MANY = 30;
const WINDOW_MS = 60_000;
const OBJECTS_KEPT = 10_000;

interface Storm {
  last: Attempt;
  startedAt: number;
  count: number;
  clients: Set<string>;
  evidence: number[];
}

/** Many 409s on one object lose nothing, but they waste work and slow every writer. */
export const conflictStorm: Rule = {
  id: 'conflict-storm',
  severity: 'warning',
  yieldsTo: ['field-fight', 'hot-loop'],
  needs: ['writes'],
  explanation: {
    summary: 'Many 409s on one object, which recovers.',
    meaning:
      "Writes to one object get 30 409s within a minute, though some succeed. Nothing is lost, but the work is wasted and slows every writer. 409s on Leases and Events, and those during a stress run's own bursts and faults, don't count.",
    causes: [
      'Several writers each update the whole object.',
      'A controller writes it several times in one reconcile, or again before its cache has caught up.',
      'Many creates count against one ResourceQuota at once.',
    ],
    fix: 'Write it less often and from fewer places, or patch only the fields that each writer owns.',
  },
  observe(store, writes) {
    /** The one whose last 409 is oldest comes first. */
    const recent = new Map<string, Storm>();
    const storms = new WeakMap<Tree, Map<string, Storm>>();
    return {
      onWrite(attempt) {
        const {write, client, tree} = attempt;
        if (
          write.code !== 409 ||
          write.undated ||
          tree.faulted ||
          NOISY_RESOURCES.has(write.resource) ||
          tree.action === 'burst'
        )
          return;
        const key = keyOf(contendedOf(write));
        const known = recent.get(key);
        const goesOn = known && write.at - (known.count < MANY ? known.startedAt : known.last.write.at) <= WINDOW_MS;
        const storm: Storm = goesOn
          ? known
          : {last: attempt, startedAt: write.at, count: 0, clients: new Set(), evidence: []};
        Object.assign(storm, {
          last: attempt,
          count: storm.count + 1,
          evidence: [...storm.evidence.slice(0, 2), write.seq],
        });
        storm.clients.add(client.name);
        recent.delete(key);
        for (const [oldest, {last}] of recent.set(key, storm)) {
          if (write.at - last.write.at <= 2 * WINDOW_MS && recent.size <= OBJECTS_KEPT) break;
          recent.delete(oldest);
        }
        if (storm.count === MANY) storms.set(tree, (storms.get(tree) ?? new Map<string, Storm>()).set(key, storm));
      },
      *onClose(tree) {
        for (const {last, startedAt, count, clients, evidence} of storms.get(tree)?.values() ?? []) {
          const contended = contendedOf(last.write);
          const past = writes.recentWrites.find(contended);
          const anySucceeded = [...(past?.requests ?? []), ...(past?.changes ?? [])].some(({at}) => at >= startedAt);
          if (past && !anySucceeded) continue;
          yield {
            tree,
            object: refAt(contended, store.find(contended)?.member),
            message: `${showList(clients)} got a 409 on it ${count} times in ${showDuration(last.write.at - startedAt)}`,
            advice: 'Write it less often and from fewer places, or patch only the fields that each writer owns.',
            evidence,
          };
        }
      },
    };
  },
};
