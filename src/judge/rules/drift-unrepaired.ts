import type {ObjectRef} from '../../history/object.js';
import type {Drift} from '../../history/trial.js';
import {isDeclared} from '../fields.js';
import type {Rule} from '../rule.js';
import {showValue} from '../words.js';

const TRIED: Record<Drift['after'], string> = {
  wait: '',
  poke: ', even after its parent was annotated',
  restart: ', even after its parent was annotated and the controller restarted',
};
const WATCH_IT =
  "Watch the child's kind and reconcile its owner, as controller-runtime's Owns does, and let no predicate filter that out.";

/** A child that someone else deletes or edits should be put back. Leaving an edit is a choice, unless it was declared. */
export const driftUnrepaired: Rule = {
  id: 'drift-unrepaired',
  severity: 'error',
  yieldsTo: ['controller-crashed'],
  observe: (world) => ({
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
          'The controller takes its own record for proof that the child exists. Look for the child on every reconcile.';
        yield {...found, message: `it was deleted, and never came back${TRIED[after]}`, advice};
      } else if (first) {
        const enforced = isDeclared(first.object, first.segments, world.settings.intent?.enforced);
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
