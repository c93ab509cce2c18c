import type {Edit} from '../../model/diff.js';
import {refOf} from '../../model/object.js';
import {isTool} from '../../model/tool.js';
import type {Change} from '../change.js';
import {isAmong} from '../fields.js';
import {knownKind} from '../kinds.js';
import type {FindingDraft, Rule} from '../rule.js';
import type {Member, Tree} from '../tree.js';
import {showDuration, showList, showValue} from '../../model/words.js';
import {isKubectl} from '../writer.js';
import {refAt} from '../writes/attempt.js';
import type {Series} from '../writes/busy-objects.js';
import {usualGap} from '../writes/still-going.js';

/** How often one writer must undo another's change. Once or twice is a repair. */
const UNDOS = 3;
/** An autoscaler writes every 15s, and a GitOps sync every few minutes. */
const LONGEST_ROUND_MS = 300_000;
const FIELDS_KEPT = 200;
const SHORTEST_PAUSE_MS = 10_000;
const ADVICE =
  'Give the field one owner: make the other writer keep the current value, or omit the field from its apply.';

interface Fight {
  draft: FindingDraft;
  lastAt: number;
  gapMs: number;
}

interface Turn {
  edit: Edit;
  writer: string;
  at: number;
  gapMs: number;
  /** The entries in which each writer undid the other. Most fields have none, and a Map for each would add up. */
  undos?: Map<string, number[]>;
}

interface Turns {
  stimuli: number;
  byPath: Map<string, Turn>;
}

/** With no new input, a field keeps being set back and forth between writers. */
export const fieldFight: Rule = {
  id: 'field-fight',
  severity: 'error',
  needs: [],
  explanation: {
    summary: 'Two writers keep undoing each other.',
    meaning:
      "With no new input, one writer undoes another's change to a field three times, with at most 5 minutes between writes. The tool's own writes don't count. The finding names the field, the values and the writers. An audit log shows no values, so there it is a warning: two clients take turns to write one object, ten times within 2s of each other.",
    causes: [
      'A controller sets `spec.replicas` on a workload that an autoscaler also scales.',
      'A controller overwrites a whole object, and with it what another injects, such as a CA bundle.',
      'Two controllers, or two versions of one, manage the same object.',
    ],
    fix: 'Give the field one owner: make the other writer keep the current value, or omit the field from its apply.',
    alsoWarns: true,
  },
  observe(store, writes) {
    const objects = new WeakMap<Member, Turns>();
    const fights = new WeakMap<Tree, Map<string, Fight>>();
    return {
      *onChange(change) {
        const {tree, after, writer, at, seq} = change;
        const {byPath} = turnsOf(objects, change);
        const {shared} = knownKind(after);
        for (const edit of change.edits) {
          const last = byPath.get(edit.path);
          byPath.delete(edit.path);
          if (writer === undefined || isTool(writer) || byPath.size >= FIELDS_KEPT) continue;
          if (isAmong(edit.segments, shared)) continue;
          const rivals = last && last.writer !== writer && !(isKubectl(writer) && isKubectl(last.writer));
          const turn = {
            edit,
            writer,
            at,
            gapMs: at - (last?.at ?? at),
            undos: rivals && at - last.at <= LONGEST_ROUND_MS ? last.undos : undefined,
          };
          byPath.set(edit.path, turn);
          if (!rivals || JSON.stringify(edit.after) !== JSON.stringify(last.edit.before)) continue;
          const undos = (turn.undos ??= new Map<string, number[]>());
          const evidence = undos.get(writer) ?? [];
          const key = `${after.metadata.namespace}/${after.kind}/${after.metadata.name}`;
          const fight = fights.get(tree)?.get(key);
          if (fight) Object.assign(fight, {lastAt: at, gapMs: usualGap(fight.gapMs, at - fight.lastAt)});
          if (evidence.length === UNDOS) continue;
          undos.set(writer, evidence);
          if (evidence.push(seq) < UNDOS) continue;
          const draft = {
            tree,
            object: refOf(after),
            clients: [last.writer, writer].sort(),
            key,
            path: edit.path,
            message: `${edit.path} keeps going back and forth: ${last.writer} sets ${showValue(edit.before)}, and ${writer} sets ${showValue(edit.after)} again`,
            advice: ADVICE,
            evidence,
          };
          const gapMs = Math.max(at - last.at, last.gapMs);
          fights.set(tree, (fights.get(tree) ?? new Map<string, Fight>()).set(key, {draft, lastAt: at, gapMs}));
          yield draft;
        }
      },
      *ongoing(tree, now) {
        for (const {draft, lastAt, gapMs} of fights.get(tree)?.values() ?? [])
          if (now - lastAt <= Math.max(SHORTEST_PAUSE_MS, 3 * gapMs)) yield draft;
      },
      onClose: (tree) => (tree === store.unplaced ? [...writes.busyObjects.fights.values()].map(fromAuditLog) : []),
    };
  },
};

function fromAuditLog({last: {write, client, tree}, rival, count, startedAt, evidence}: Series): FindingDraft {
  const clients = [client.name, rival?.name ?? 'another client'].sort();
  return {
    tree,
    object: refAt(write),
    clients,
    severity: 'warning',
    message: `${showList(clients)} took turns to write it, ${count} times in ${showDuration(write.at - startedAt)}`,
    advice: `The log doesn't show what they wrote. To see the field, run kubectl reconcile-watch on the object. ${ADVICE}`,
    evidence,
  };
}

/** An input resets the count. A write in a fight over the target's own spec is also an input, but must not reset it. */
function turnsOf(objects: WeakMap<Member, Turns>, {tree, member, input, writer}: Change): Turns {
  const turns = objects.get(member) ?? {stimuli: tree.stimuli, byPath: new Map<string, Turn>()};
  const ownTurn = input && !isTool(writer) && turns.stimuli === tree.stimuli - 1;
  if (turns.stimuli !== tree.stimuli) {
    for (const [path, {edit}] of turns.byPath) if (!ownTurn || edit.segments[0] === 'status') turns.byPath.delete(path);
  }
  turns.stimuli = tree.stimuli;
  objects.set(member, turns);
  return turns;
}
