import {rival} from '../faults/rival.js';
import {create, inject, lift, pause, reach, settle, update} from '../step.js';
import {NOTHING_VARIES, type Scenario} from './scenario.js';

const INPUTS_CONTENDED = 3;

export const contentionScenario: Scenario = {
  name: 'contention',
  summary: 'a rival writes to the target or an input during updates',
  plan({base, variants: [other], reactionMs, random}) {
    if (!other) return NOTHING_VARIES;
    const {target, inputs} = base.subject;
    const during = (): ReturnType<typeof pause> => pause(Math.round(reactionMs / 100) * 100 + random.between(200, 500));
    const setUp = [create(base), reach()];
    return [
      [...setUp, inject(rival(target)), update(other), during(), update(base), during(), lift(), settle()],
      ...[target, ...inputs.slice(0, INPUTS_CONTENDED)].map((object) => [
        ...setUp,
        inject(rival(object)),
        update(other),
        during(),
        lift(),
        settle(),
      ]),
    ];
  },
};
