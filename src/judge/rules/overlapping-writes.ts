import {Recent} from '../../model/recent.js';
import {NOISY_RESOURCES} from '../../model/resource.js';
import type {Rule} from '../rule.js';
import {isKubectl} from '../writer.js';
import {refAt, showRequest, type Attempt} from '../writes/attempt.js';

const OBJECTS_KEPT = 2000;
const FINDINGS_MOST = 20;

/** A work queue hands an object to one worker at a time, so a client should never have two writes in flight on it. */
export const overlappingWrites: Rule = {
  id: 'overlapping-writes',
  severity: 'warning',
  needs: ['writes'],
  explanation: {
    summary: 'One client writes one object twice at once.',
    meaning:
      'One client has two writes in flight on one object, so the older can win. Seeing this needs `-- COMMAND` or an audit log.',
    causes: [
      'Event handlers write directly, or start a task each, with no keyed work queue.',
      'Two replicas run with no leader election.',
    ],
    fix: 'Route every event through one work queue keyed by object, wait for each write before the next, and elect a leader.',
  },
  observe() {
    const previous = new Recent<Attempt>(OBJECTS_KEPT);
    const reported = new Set<string>();
    return {
      *onWrite(attempt) {
        const {write, key, client, tree, member} = attempt;
        if (write.startedAt === undefined || write.name === undefined || NOISY_RESOURCES.has(write.resource)) return;
        // Each run of kubectl is a client of its own, and so is each request that the API server handles.
        if (!client.tapped && (isKubectl(client.manager) || client.user === 'system:apiserver')) return;
        const last = previous.get(key);
        previous.set(key, attempt);
        if (last?.client !== client || !overlap(last, attempt) || reported.size >= FINDINGS_MOST) return;
        reported.add(key);
        yield {
          tree,
          object: refAt(write, member),
          message: `${client.name} had two writes in flight at once: ${showRequest(last.write)}, and ${showRequest(write)}`,
          advice:
            'Two workers, or two replicas, are handling one object, and the older write can win. Route every event through one keyed work queue, and elect a leader.',
          evidence: [last.write.seq, write.seq],
        };
      },
    };
  },
};

/**
 * An audit log can date the end of a request after the client got its reply, so overlapping times alone are not proof.
 */
function overlap({write: first}: Attempt, {write: second}: Attempt): boolean {
  const [began = Infinity, next = Infinity] = [first.startedAt, second.startedAt];
  if (Math.max(began, next) >= Math.min(first.at, second.at)) return false;
  if (first.source === 'tap' && second.source === 'tap') return true;
  const sameRead = first.sentVersion !== undefined && first.sentVersion === second.sentVersion;
  return (
    Math.abs(next - began) < 1 ||
    (sameRead && Math.min(first.code, second.code) < 400 && next - began < (first.at - began) / 2)
  );
}
