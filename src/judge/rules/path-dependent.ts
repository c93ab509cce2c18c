import type {Intent} from '../../history/intent.js';
import type {Difference} from '../end-state/compare.js';
import type {Rule} from '../rule.js';
import type {Tree} from '../tree.js';
import {showValue} from '../words.js';

const DETAILS_SHOWN = 4;

/** The end state differs from that of a fresh object with the same spec. */
export const pathDependent: Rule = {
  id: 'path-dependent',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'field-fight'],
  observe: () => ({
    *onCheck({tree, entry, assessment}) {
      // A duplicate drags the counts in its parent's status along with it.
      const duplicated = assessment.differences.some(({type}) => type === 'duplicate');
      const [first, ...rest] = assessment.differences.filter(
        ({type, segments}) => type !== 'duplicate' && !(duplicated && segments[0] === 'status'),
      );
      if (!first) return;
      const fresh = `a fresh ${tree.target?.object.kind ?? 'object'} with the same spec`;
      const details = rest.slice(0, DETAILS_SHOWN).map((each) => {
        return `also ${each.object.kind} ${each.object.name}: ${describe(each, 'a fresh one')}`;
      });
      if (rest.length > DETAILS_SHOWN) details.push(`and ${rest.length - DETAILS_SHOWN} more differences`);
      yield {
        tree,
        object: first.object,
        key: first.objectKey,
        path: first.path,
        expected: first.expected,
        actual: first.actual,
        message: describe(first, fresh),
        details,
        advice: ADVICE[tree.trial?.scenario ?? ''] ?? unheardInput(tree) ?? GENERAL_ADVICE,
        declaration: declarationFor([first, ...rest]),
        evidence: [first.seq ?? entry.seq, entry.seq],
      };
    },
  }),
};

const GENERAL_ADVICE =
  'Likely cause: the controller dropped an update, trusted a stale cache, or acts on what changed rather than on what is. Derive every child from the latest spec on every reconcile.';
const EDGE =
  'Likely cause: the controller acts on each event rather than on the state, so what it misses stays undone. Derive every child from the latest spec on every reconcile.';
const ADVICE: Record<string, string> = {
  remove:
    'Likely cause: the controller merges what is wanted into what is there, and never takes away. Build the whole child, or apply it.',
  recreate: 'Likely cause: state is kept by name and not by UID, so the new object inherits what the old one left.',
  offline: EDGE,
  missed: EDGE,
  lag: "Likely cause: the controller compared with a stale cache and never looked again. Watch the child's kind, and reconcile its owner on every change.",
  conflict: 'Likely cause: a 409 was ignored. Return the error, so that the reconcile is run again.',
  contention: 'Likely cause: a 409 was ignored. Return the error, so that the reconcile is run again.',
  crash:
    'Likely cause: one write records that another is done before it is. Order them so that any prefix can be finished.',
};

/** The advice for a tree in which an input was the last thing to change. */
function unheardInput(tree: Tree): string | undefined {
  const [last] = [...tree.members.values()].sort((a, b) => b.seq - a.seq);
  if (last?.role !== 'input') return undefined;
  const {kind, metadata} = last.object;
  const filter =
    metadata.generation === undefined
      ? ' It has no generation, so a GenerationChangedPredicate drops its updates.'
      : '';
  return `Likely cause: the controller does not hear of changes to ${kind} ${metadata.name}; nothing followed the last one. Watch it, and reconcile whatever reads it.${filter}`;
}

/** What would leave these differences out. */
function declarationFor(differences: Difference[]): Intent | undefined {
  if (differences.some(({type}) => type === 'missing')) return undefined;
  const values = differences.filter(({type}) => type === 'value');
  const fields = values.map(({object: {kind}, path = ''}) => ({kind, path: path.replace(/\[\d+\]/g, '[*]')}));
  const ignore = [...new Map(fields.map((field) => [`${field.kind} ${field.path}`, field])).values()];
  const retained = [...new Set(differences.filter(({type}) => type === 'extra').map(({object}) => object.kind))];
  if (ignore.length > DETAILS_SHOWN) return undefined;
  return {...(ignore.length > 0 && {ignore}), ...(retained.length > 0 && {retained})};
}

function describe({type, path, expected, actual}: Difference, fresh: string): string {
  if (type === 'missing') return `it is missing; ${fresh} has it`;
  if (type === 'extra') return `it is left over; ${fresh} has no such child`;
  return `${path} is ${showValue(actual)}; ${fresh} ${expected === undefined ? 'has none' : `gives ${showValue(expected)}`}`;
}
