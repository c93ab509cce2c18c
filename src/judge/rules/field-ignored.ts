import {nameOf, refOf} from '../../model/object.js';
import {formatPath, parsePath, valueAt} from '../../model/path.js';
import {showValue} from '../../model/words.js';
import {namesakeOf} from '../namesake.js';
import type {FindingDraft, Rule} from '../rule.js';

/** A controller that ignores a field does so for fresh objects too, so no comparison with them can show it. */
export const fieldIgnored: Rule = {
  id: 'field-ignored',
  severity: 'warning',
  needs: ['trials'],
  explanation: {
    summary: 'A field of the spec reaches no child.',
    meaning:
      'Fresh objects with two values of a field end up alike, though a child has a field of that name and shape, with another value. All such fields of one kind are one finding.',
    causes: [
      'No code reads the field.',
      'The code reads a neighbour by mistake, such as the same field of another component.',
      'The field applies only in a mode that the sample does not use.',
    ],
    fix: 'Pass the field on to the child, or take it out of the CRD. If it needs another setting, reject it without that.',
  },
  observe(store) {
    const byKind = new Map<string, FindingDraft>();
    return {
      *onField({field, outcome, trial, seq}) {
        const [tree, path] = [store.openTree(trial), parsePath(field)];
        const namesake = outcome === 'no-effect' && tree && path ? namesakeOf(tree, path) : undefined;
        if (!namesake || !tree?.target || !path) return;
        const {object} = tree.target;
        const message = `setting ${field} to ${showValue(valueAt(object, path))} changes nothing; ${nameOf(namesake.child.object)} has ${showValue(namesake.value)} at ${formatPath(namesake.path)}`;
        const first = byKind.get(object.kind);
        const draft = first
          ? {...first, details: [...(first.details ?? []), `also, ${message}`], evidence: [...first.evidence, seq]}
          : {
              object: refOf(object),
              key: object.kind,
              path: field,
              message,
              advice:
                'Check that the controller reads this field, and not one like it. If nothing should, take it out of the CRD.',
              evidence: [seq],
            };
        byKind.set(object.kind, draft);
        yield draft;
      },
    };
  },
};
