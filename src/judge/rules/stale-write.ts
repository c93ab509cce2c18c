import {classOfPath, isContent, type Edit} from '../../model/diff.js';
import {refOf, type Json, type KubeObject} from '../../model/object.js';
import {parsePath, valueAt} from '../../model/path.js';
import {quantityOf} from '../../model/quantity.js';
import type {Change} from '../change.js';
import {observedGeneration} from '../conditions.js';
import type {FindingDraft, Rule} from '../rule.js';
import type {Member, Tree} from '../tree.js';
import {showValue} from '../../model/words.js';

const VALUES_KEPT = 256;
/** Each kind has its own watch, so a child's change can arrive before the spec change that caused it. */
const OUT_OF_ORDER_MS = 2000;
const ADVICE =
  'Likely cause: a write computed from an old read. Send the resourceVersion that was read, and reconcile each object on one worker at a time.';

/** For each field of the target's spec that has changed, the first and last generation that each value had. */
type Spans = Map<string, Map<string, {first: number; last: number}>>;

interface Suspect {
  draft: FindingDraft;
  at: number;
  field: string;
  value: string | undefined;
}

/** observedGeneration, and a child that follows the spec, only move forward, unless a write came from an old read. */
export const staleWrite: Rule = {
  id: 'stale-write',
  severity: 'warning',
  needs: ['objects'],
  explanation: {
    summary: "An older generation's value is written back.",
    meaning:
      "observedGeneration goes down, or the controller sets a child's field back to a value that the spec had only in an older generation. It is a warning because the end state may still be right.",
    causes: [
      'A write computed from an old read is sent with no resourceVersion, or with a newer one pasted in.',
      'Two workers or replicas handle one object, and the slower finishes last.',
    ],
    fix: 'Send the resourceVersion that was read, compute the write again after a Conflict, and reconcile each object on one worker at a time.',
  },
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
            (change.since ?? change.at) - at < OUT_OF_ORDER_MS && allows(after, field, value);
          suspects.set(
            tree,
            held.filter((suspect) => !askedFor(suspect)),
          );
        } else if (tree.action === 'start-behind') {
          // The old spec is the only one that the controller has been shown, so its children rightly follow that.
          lastEdits.delete(member);
        } else if (member.role === 'child' && !change.input) {
          suspects.set(
            tree,
            [...held, ...steppedBack(change, edits, lastEdits.get(member) ?? [], spans)].slice(0, VALUES_KEPT),
          );
          lastEdits.set(member, edits);
        }
      },
      onClose: (tree) => suspects.get(tree)?.map(({draft}) => draft),
    };
  },
};

/**
 * Children often hold a number as text, and a quantity in another unit. A boolean is left out, since a child may hold its
 * opposite.
 */
function textOf(value: Json | undefined): string | undefined {
  const amount = typeof value === 'string' && /[a-z]$/i.test(value) ? quantityOf(value) : undefined;
  if (amount !== undefined) return String(amount);
  return typeof value === 'string' || typeof value === 'number' ? String(value) : undefined;
}

/** Whether the spec has that value, or none: a field that has been removed may have any value for its default. */
function allows(target: KubeObject | undefined, field: string, value: string | undefined): boolean {
  const current = valueAt(target, parsePath(field) ?? []);
  return current === undefined || textOf(current) === value;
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
  // Siblings may divide the spec's value between them, as ReplicaSets do in a rollout.
  const isOnlyChild = (): boolean => tree.children().filter(({object}) => object.kind === after.kind).length === 1;
  if (writer !== undefined && !tree.learned.controllers.has(writer)) return;
  for (const edit of edits) {
    if (!earlier.some(({path, before}) => path === edit.path && before === edit.after)) continue;
    for (const [field, values] of spans) {
      const [from, to] = [edit.before, edit.after].map((value) => values.get(textOf(value) ?? '\0'));
      if (!from || !to || to.last >= from.first || !isOnlyChild()) continue;
      if (allows(tree.target?.object, field, textOf(edit.after))) continue;
      const message = `${edit.path} went back from ${showValue(edit.before)} to ${showValue(edit.after)}, which ${field} last was in generation ${to.last}`;
      const draft = {tree, object: refOf(after), path: edit.path, message, advice: ADVICE, evidence: [seq]};
      yield {draft, at, field, value: textOf(edit.after)};
    }
  }
}
