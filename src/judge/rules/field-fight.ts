import type {Edit} from '../../model/diff.js';
import {refOf} from '../../model/object.js';
import {isTool} from '../../model/tool.js';
import type {Change} from '../change.js';
import {isAmong} from '../fields.js';
import {knownKind} from '../kinds.js';
import type {Rule} from '../rule.js';
import type {Member} from '../tree.js';
import {showValue} from '../../model/words.js';
import {isKubectl} from '../writer.js';

/** How often one writer must undo another's change. Once or twice is a repair. */
const UNDOS = 3;
/** An autoscaler writes every 15s, and a GitOps sync every few minutes. */
const LONGEST_ROUND_MS = 300_000;
const FIELDS_KEPT = 200;

interface Turn {
  edit: Edit;
  writer: string;
  at: number;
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
  needs: ['objects'],
  explanation: {
    summary: 'Two writers keep undoing each other.',
    meaning:
      "With no new input, one writer undoes another's change to a field three times, with at most 5 minutes between writes. The tool's own writes don't count. The finding names the field, the values and the writers.",
    causes: [
      'A controller sets `spec.replicas` on a workload that an autoscaler also scales.',
      'A controller overwrites a whole object, and with it what another injects, such as a CA bundle.',
      'Two controllers, or two versions of one, manage the same object.',
    ],
    fix: 'Give the field one owner: make the other writer keep the current value, or omit the field from its apply.',
  },
  observe() {
    const objects = new WeakMap<Member, Turns>();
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
          const turn = {edit, writer, at, undos: rivals && at - last.at <= LONGEST_ROUND_MS ? last.undos : undefined};
          byPath.set(edit.path, turn);
          if (!rivals || JSON.stringify(edit.after) !== JSON.stringify(last.edit.before)) continue;
          const undos = (turn.undos ??= new Map<string, number[]>());
          const evidence = undos.get(writer) ?? [];
          if (evidence.length === UNDOS) continue;
          undos.set(writer, evidence);
          if (evidence.push(seq) < UNDOS) continue;
          yield {
            tree,
            object: refOf(after),
            key: `${after.metadata.namespace}/${after.kind}/${after.metadata.name}`,
            path: edit.path,
            message: `${edit.path} keeps going back and forth: ${last.writer} sets ${showValue(edit.before)}, and ${writer} sets ${showValue(edit.after)} again`,
            advice:
              'Give the field one owner: make the other writer keep the current value, or omit the field from its apply.',
            evidence,
          };
        }
      },
    };
  },
};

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
