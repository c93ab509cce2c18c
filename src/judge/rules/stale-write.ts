import {classOfPath, isContent, type Edit} from '../../history/diff.js';
import {refOf, type Json} from '../../history/object.js';
import type {Change} from '../change.js';
import {observedGeneration} from '../conditions.js';
import type {Charge, Rule} from '../rule.js';
import type {Member, Tree} from '../tree.js';
import {showValue} from '../words.js';

const VALUES_KEPT = 256;
/** Kinds are watched apart, so a child's change can be heard of before the change to the spec that asked for it. */
const OUT_OF_ORDER_MS = 2000;
const ADVICE =
  'Likely cause: a write computed from an old read. Send the resourceVersion that was read, and reconcile each object on one worker at a time.';

/** For each field of the target's spec that has changed, the first and last generation that each value had. */
type Spans = Map<string, Map<string, {first: number; last: number}>>;

interface Suspect {
  charge: Charge;
  at: number;
  field: string;
  value: string | undefined;
}

/** observedGeneration, and a child that follows the spec, only move forward, unless a write came from an old read. */
export const staleWrite: Rule = {
  id: 'stale-write',
  severity: 'warning',
  observe() {
    const specs = new WeakMap<Tree, Spans>();
    const suspects = new WeakMap<Tree, Suspect[]>();
    const lastEdits = new WeakMap<Member, Edit[]>();
    return {
      *onChange(change) {
        const {tree, member, before, after, seq} = change;
        const was = before && observedGeneration(before);
        const now = observedGeneration(after);
        if (was !== undefined && now !== undefined && now < was) {
          const path = 'status.observedGeneration';
          const message = `${path} went back from ${was} to ${now}`;
          yield {tree, object: refOf(after), path, message, advice: ADVICE, evidence: [seq]};
        }
        const edits = change.edits.filter(({segments}) => isContent(classOfPath(segments)));
        if (edits.length === 0) return;
        const spans = specs.get(tree) ?? (new Map() as Spans);
        specs.set(tree, spans);
        const held = suspects.get(tree) ?? [];
        if (member === tree.target) {
          remember(spans, edits, after.metadata.generation);
          const askedFor = ({at, field, value}: Suspect): boolean =>
            (change.since ?? change.at) - at < OUT_OF_ORDER_MS &&
            edits.some((edit) => edit.path === field && textOf(edit.after) === value);
          suspects.set(
            tree,
            held.filter((suspect) => !askedFor(suspect)),
          );
        } else if (member.role === 'child' && !change.input) {
          suspects.set(
            tree,
            [...held, ...steppedBack(change, edits, lastEdits.get(member) ?? [], spans)].slice(0, VALUES_KEPT),
          );
          lastEdits.set(member, edits);
        }
      },
      onClose: (tree) => suspects.get(tree)?.map(({charge}) => charge),
    };
  },
};

/** Children often hold a number as text. A boolean is left out, since a child may hold its opposite. */
function textOf(value: Json | undefined): string | undefined {
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

function remember(spans: Spans, edits: Edit[], generation: number | undefined): void {
  if (generation === undefined) return;
  for (const {path, before, after} of edits) {
    const [was, now] = [textOf(before), textOf(after)];
    const values = spans.get(path) ?? new Map<string, {first: number; last: number}>();
    if (values.size > VALUES_KEPT) values.clear();
    if (was !== undefined) values.set(was, {first: values.get(was)?.first ?? 0, last: generation - 1});
    if (now !== undefined) values.set(now, {first: values.get(now)?.first ?? generation, last: Infinity});
    spans.set(path, values);
  }
}

function* steppedBack(
  {tree, after, seq, at, writer}: Change,
  edits: Edit[],
  earlier: Edit[],
  spans: Spans,
): Iterable<Suspect> {
  // Siblings share the spec's value out between them, as ReplicaSets do in a rollout.
  const isOnlyChild = (): boolean => tree.children().filter(({object}) => object.kind === after.kind).length === 1;
  if (writer !== undefined && !tree.controllers.has(writer)) return;
  for (const edit of edits) {
    if (!earlier.some(({path, before}) => path === edit.path && before === edit.after)) continue;
    for (const [field, values] of spans) {
      const [from, to] = [edit.before, edit.after].map((value) => values.get(textOf(value) ?? '\0'));
      if (!from || !to || to.last >= from.first || !isOnlyChild()) continue;
      const message = `${edit.path} went back from ${showValue(edit.before)} to ${showValue(edit.after)}, which ${field} last was in generation ${to.last}`;
      const charge = {tree, object: refOf(after), path: edit.path, message, advice: ADVICE, evidence: [seq]};
      yield {charge, at, field, value: textOf(edit.after)};
    }
  }
}
