import {nameOf} from '../../model/object.js';
import {adviceFor, declarationFor} from '../end-state/advice.js';
import {lastRefusal} from '../writes/last-refusal.js';
import type {Difference} from '../end-state/compare.js';
import {failureOf, faultOf} from '../end-state/failure.js';
import type {Rule} from '../rule.js';
import {showCount, showValue} from '../../model/words.js';

const DETAILS_SHOWN = 4;
const CARRIED =
  'A restart clears this, so the controller carries something from one object to the next. Look for a global variable, or a shared default that is changed in place.';

/** The end state differs from that of a fresh object with the same spec. */
export const pathDependent: Rule = {
  id: 'path-dependent',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'field-fight', 'write-stuck', 'conflict-terminal', 'error-terminal'],
  needs: ['trials'],
  explanation: {
    summary: "The end state differs from a fresh object's.",
    meaning:
      'After the whole `--timeout`, the target or its children still differ from those of a fresh object with the same spec: a field has another value, or a child is missing or left over. Fields that differ between fresh objects are ignored, and so are harmless traces of updates, such as a revision counter. Only a stress run can show this.',
    causes: [
      'An update is dropped while a reconcile is under way.',
      'The controller acts on events instead of the current state, so a missed event is never handled.',
      'It merges the desired fields into the existing child, and never removes one.',
      "It compares with a stale cache, and doesn't watch the child or input to look again.",
      'It keeps state by name and not by UID, or records a step as done before it is.',
    ],
    fix: 'Derive every child, whole, from the latest spec on every reconcile, and watch all that the reconcile reads. If the difference is meant, declare it under `intent` in reconcile.yaml, as `ignore`, `creationOnly` or `retained`.',
  },
  observe: (_store, writes) => ({
    *onCheck({tree, entry, assessment}) {
      const {differences, unfinished} = assessment;
      const [first, ...rest] = differences;
      if (!first || failureOf(tree, entry.expected, assessment) !== 'path-dependent') return;
      const isCarried = entry.expected.state === 'fresh' && entry.expected.ofNewProcess;
      const kind = tree.target?.object.kind ?? 'object';
      const fresh = isCarried
        ? `the first ${kind} after a start, with the same spec,`
        : `a fresh ${kind} with the same spec`;
      const following = [
        ...new Set(
          rest.map((each) => `also ${each.object.kind} ${each.object.name}: ${describe(each, 'a fresh one')}`),
        ),
      ];
      const details = following.slice(0, DETAILS_SHOWN);
      if (following.length > DETAILS_SHOWN)
        details.push(`and ${showCount(following.length - DETAILS_SHOWN, 'more difference')}`);
      if (unfinished) details.push(`on ${nameOf(unfinished.member.object)}, ${unfinished.status.message}`);
      const refusal = lastRefusal(tree, writes);
      yield {
        tree,
        object: first.object,
        key: isCarried ? 'carried' : faultOf(first),
        path: first.path,
        expected: first.expected,
        actual: first.actual,
        message: describe(first, fresh),
        details: [...details, ...(refusal?.details ?? [])],
        advice: isCarried ? CARRIED : (refusal?.advice ?? adviceFor(tree, first)),
        declaration: refusal || isCarried ? undefined : declarationFor(tree, differences),
        evidence: [first.seq ?? entry.seq, entry.seq],
      };
    },
  }),
};

function describe({type, path, expected, actual}: Difference, fresh: string): string {
  if (type === 'missing') return `it is missing; ${fresh} has it`;
  if (type !== 'value') return `it is left over; ${fresh} has no such child`;
  return `${path} is ${showValue(actual)}; ${fresh} ${expected === undefined ? 'has none' : `gives ${showValue(expected)}`}`;
}
