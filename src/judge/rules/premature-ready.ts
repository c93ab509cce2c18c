import {classOfPath, isContent} from '../../model/diff.js';
import {nameOf, refOf, type ObjectRef} from '../../model/object.js';
import type {Change} from '../change.js';
import {conditionOf, isTrue, observedGeneration} from '../conditions.js';
import type {Rule} from '../rule.js';
import type {Tree} from '../tree.js';
import {showDuration} from '../../model/words.js';
import type {ObjectStore} from '../object-store.js';

/**
 * Each kind has its own watch, so only a delay this long proves the order of two changes, unless the tap saw both
 * writes.
 */
const SURELY_AFTER_MS = 500;
/** Later than this, the child is more likely following something that we don't see. */
const LATEST_MS = 10_000;
const VERSIONS_KEPT = 100;

/** When a version of an object was seen. Keeping the change itself would keep two old copies of every object. */
interface Sighting {
  seq: number;
  at: number;
  object: ObjectRef;
  generation?: number;
  version?: string;
}

interface Claims {
  /** The first time that Ready was reported for the latest generation. */
  claim?: {seen: Sighting; stimuli: number};
  suspects: Array<{claim: Sighting; child: Sighting; what: string}>;
  /** When each write through the tap began and ended, by the version that it made. */
  spans: Map<string | undefined, {startedAt: number; at: number}>;
}

/** A client that waits for Ready assumes that the children already match that generation. */
export const prematureReady: Rule = {
  id: 'premature-ready',
  severity: 'warning',
  yieldsTo: ['hot-loop', 'field-fight'],
  needs: ['objects'],
  explanation: {
    summary: 'Ready is reported before the children are done.',
    meaning:
      'Ready is reported for a generation, and within 10s, with no new input, the controller creates a direct child or changes its spec or data. Whoever waited for Ready went ahead too soon.',
    causes: [
      'Status is written before the children.',
      "observedGeneration is updated while the previous generation's Ready is left true.",
    ],
    fix: 'Write the children first, and observedGeneration with Ready last.',
  },
  observe(store) {
    const trees = new WeakMap<Tree, Claims>();
    const claimsOf = (tree: Tree): Claims => {
      const claims: Claims = trees.get(tree) ?? {suspects: [], spans: new Map()};
      trees.set(tree, claims);
      return claims;
    };
    return {
      onWrite({tree, noop, write: {storedVersion, startedAt, at}}) {
        if (noop || storedVersion === undefined || startedAt === undefined || !tree.target) return;
        const {spans} = claimsOf(tree);
        if (spans.set(storedVersion, {startedAt, at}).size > VERSIONS_KEPT) spans.delete(spans.keys().next().value);
      },
      onChange(change) {
        const {tree, member, before, after} = change;
        const claims = claimsOf(tree);
        if (member === tree.target) {
          if (!saysReady(store, change)) claims.claim = undefined;
          else if (before && observedGeneration(before) !== after.metadata.generation)
            claims.claim = {seen: sightingOf(change), stimuli: tree.stimuli};
          return;
        }
        const {claim} = claims;
        if (!claim || !reshapesChild(change)) return;
        claims.claim = undefined;
        const unprompted = claim.stimuli === tree.stimuli && change.at - claim.seen.at <= LATEST_MS && !tree.faulted;
        const byController = change.event !== 'deleted' && tree.learned.controllers.has(change.writer ?? '');
        if (!unprompted || !byController || change.since !== undefined) return;
        const what = `${nameOf(after)} ${change.event === 'added' ? 'was created' : `had ${change.edits[0]?.path} changed`}`;
        claims.suspects = [...claims.suspects.slice(-3), {claim: claim.seen, child: sightingOf(change), what}];
      },
      *onClose(tree) {
        const {suspects, spans} = claimsOf(tree);
        for (const {claim, child, what} of suspects) {
          const [said, wrote] = [claim, child].map(({version}) => spans.get(version));
          const delayMs = said && wrote ? wrote.startedAt - said.at : child.at - claim.at;
          if (delayMs < (said && wrote ? 0 : SURELY_AFTER_MS)) continue;
          yield {
            tree,
            object: claim.object,
            path: 'status.conditions',
            message: `it was Ready for generation ${claim.generation}, and ${showDuration(delayMs)} later ${what}`,
            advice: 'Write the children first, and observedGeneration with Ready last.',
            evidence: [claim.seq, child.seq],
          };
        }
      },
    };
  },
};

function sightingOf({seq, at, after}: Change): Sighting {
  return {
    seq,
    at,
    object: refOf(after),
    generation: after.metadata.generation,
    version: after.metadata.resourceVersion,
  };
}

function saysReady(store: ObjectStore, {after}: Change): boolean {
  const ready = conditionOf(after, store.settings.intent?.readyCondition ?? 'Ready');
  return (
    isTrue(ready) && after.metadata.generation !== undefined && observedGeneration(after) === after.metadata.generation
  );
}

/** A change to a direct child's existence, spec or data. Its status and its own children may follow later. */
function reshapesChild({tree, member, after, event, edits, heartbeat}: Change): boolean {
  const direct = after.metadata.ownerReferences?.every(({uid}) => uid === tree.target?.object.metadata.uid) ?? true;
  const reshaped = event !== 'modified' || edits.some(({segments}) => isContent(classOfPath(segments)));
  return member.role === 'child' && direct && reshaped && !heartbeat;
}
