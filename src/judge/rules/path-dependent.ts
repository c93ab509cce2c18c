import type {Difference} from '../end-state/compare.js';
import type {Rule} from '../rule.js';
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
        advice: ADVICE[tree.trial?.scenario ?? ''] ?? GENERAL_ADVICE,
        evidence: [first.seq ?? entry.seq, entry.seq],
      };
    },
  }),
};

const GENERAL_ADVICE =
  'Likely cause: the controller dropped an update, or acts on what changed rather than on what is. Derive every child from the latest spec on every reconcile.';
const ADVICE: Record<string, string> = {};

function describe({type, path, expected, actual}: Difference, fresh: string): string {
  if (type === 'missing') return `it is missing; ${fresh} has it`;
  if (type === 'extra') return `it is left over; ${fresh} has no such child`;
  return `${path} is ${showValue(actual)}; ${fresh} ${expected === undefined ? 'has none' : `gives ${showValue(expected)}`}`;
}
