import {create, drift, wait} from '../plans/step.js';
import type {Scenario} from './scenario.js';

export const driftScenario: Scenario = {
  name: 'drift',
  summary: 'deletes or edits each child; waits, then pokes the parent, then restarts the controller',
  plan({base, survey}) {
    const trials = survey.children.flatMap((child) => {
      const edits = [...(child.deletable ? [undefined] : []), ...child.edits];
      return edits.map((edit) => [create(base), wait('settled'), drift(child.key, edit)]);
    });
    return trials.length > 0 ? trials : 'the controller has no child to look after';
  },
};
