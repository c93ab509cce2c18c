import type {ObjectRef} from '../../model/object.js';
import type {Drift} from '../../model/trial.js';
import {isDeclared} from '../fields.js';
import type {Rule} from '../rule.js';
import {showValue} from '../../model/words.js';

const TRIED: Record<Drift['after'], string> = {
  wait: '',
  poke: ', even after its parent was annotated',
  restart: ', even after its parent was annotated and the controller restarted',
};
const WATCH_IT =
  "Watch the child's kind and reconcile its owner, as controller-runtime's Owns does, and check that no predicate filters out those events.";

/**
 * A child that someone else deletes or edits should be restored. An edit that stays is only a warning, unless the field
 * is declared as enforced.
 */
export const driftUnrepaired: Rule = {
  id: 'drift-unrepaired',
  severity: 'error',
  yieldsTo: ['controller-crashed'],
  needs: ['trials'],
  explanation: {
    summary: 'A deleted or edited child is not put back.',
    meaning:
      'The `drift` scenario deleted or edited a child. It is an error if a deleted child never returns, or an edit to a field in `intent.enforced` stays. It is a warning if any other edit stays, or if the repair came only once the parent was annotated or the controller restarted.',
    causes: [
      "The controller doesn't watch the child's kind, or a predicate filters its events out.",
      'It returns early when observedGeneration is current.',
      'It assumes that a child it once created still exists.',
    ],
    fix: "Watch the child's kind and reconcile its owner, as controller-runtime's `Owns` does. Compare each child with the spec on every reconcile. If others may edit the field, add it to `intent.ignore`.",
    alsoWarns: true,
  },
  observe: (store) => ({
    *onCheck({tree, entry: {expected, seq}, assessment: {holds, unrepaired: [first] = []}}) {
      const drift = expected.state === 'fresh' ? expected.drift : undefined;
      if (!drift) return;
      const {child, path, after} = drift;
      const [kind = '', name = ''] = child.split(' ');
      const object: ObjectRef = {kind, namespace: tree.target?.object.metadata.namespace, name};
      const found = {tree, object, key: child, path, evidence: [seq]};
      if (holds && after !== 'wait') {
        const what = path === undefined ? 'it was deleted, and came back' : `${path} was edited, and was put back`;
        const prompt = after === 'poke' ? 'its parent was annotated' : 'the controller restarted';
        yield {...found, severity: 'warning', message: `${what} only once ${prompt}`, advice: WATCH_IT};
      } else if (first?.type === 'missing') {
        const advice =
          'The controller assumes that a child it once created still exists. Check for the child on every reconcile.';
        yield {...found, message: `it was deleted, and never came back${TRIED[after]}`, advice};
      } else if (first) {
        const enforced = isDeclared(first.object, first.segments, store.settings.intent?.enforced);
        yield {
          ...found,
          severity: enforced ? 'error' : 'warning',
          expected: first.expected,
          actual: first.actual,
          message: `${first.path} was edited to ${showValue(first.actual)}, and stayed so${TRIED[after]}`,
          advice:
            'Compare the child with what the spec asks for on every reconcile, and not only when the spec changes.',
          declaration: enforced ? undefined : {ignore: [{kind, path: first.path ?? ''}]},
        };
      }
    },
  }),
};
