import {CHATTER} from '../../history/resource.js';
import type {Rule} from '../rule.js';
import type {Tree} from '../tree.js';
import {showDuration, showList} from '../words.js';
import {contendedOf, keyOf, refAt, type Attempt} from '../writes/attempt.js';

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

/** Many 409s on one object. Nothing is lost by them, but they are wasted work, and slow everyone who writes it. */
export const conflictStorm: Rule = {
  id: 'conflict-storm',
  severity: 'warning',
  yieldsTo: ['field-fight', 'hot-loop'],
  observe(world, writes) {
    /** The one whose last 409 is oldest comes first. */
    const brewing = new Map<string, Storm>();
    const storms = new WeakMap<Tree, Map<string, Storm>>();
    return {
      onWrite(attempt) {
        const {write, client, tree} = attempt;
        if (write.code !== 409 || tree.faulted || CHATTER.has(write.resource) || tree.action === 'burst') return;
        const key = keyOf(contendedOf(write));
        const known = brewing.get(key);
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
        brewing.delete(key);
        for (const [oldest, {last}] of brewing.set(key, storm)) {
          if (write.at - last.write.at <= 2 * WINDOW_MS && brewing.size <= OBJECTS_KEPT) break;
          brewing.delete(oldest);
        }
        if (storm.count === MANY) storms.set(tree, (storms.get(tree) ?? new Map<string, Storm>()).set(key, storm));
      },
      *onClose(tree) {
        for (const {last, startedAt, count, clients, evidence} of storms.get(tree)?.values() ?? []) {
          const contended = contendedOf(last.write);
          const page = writes.ledger.find(contended);
          const gotThrough = [...(page?.requests ?? []), ...(page?.changes ?? [])].some(({at}) => at >= startedAt);
          if (page && !gotThrough) continue;
          yield {
            tree,
            object: refAt(contended, world.find(contended)?.member),
            message: `${showList(clients)} got a 409 on it ${count} times in ${showDuration(last.write.at - startedAt)}`,
            advice: 'Write it less often and from fewer places, or patch only the fields that each writer owns.',
            evidence,
          };
        }
      },
    };
  },
};
