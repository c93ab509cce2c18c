import {create, endFaults, inject, pause, update, wait} from '../plans/step.js';
import {NOTHING_VARIES, type Scenario} from './scenario.js';
import {manifestName} from '../values/spec.js';

export const contentionScenario: Scenario = {
  name: 'contention',
  summary: 'a rival writes to the target or an input during updates',
  plan({base, variants: [other], reactionMs, random}) {
    if (!other) return NOTHING_VARIES;
    const {target, inputs} = base.subject;
    const during = (): ReturnType<typeof pause> => pause(Math.round(reactionMs / 100) * 100 + random.between(200, 500));
    const setUp = [create(base), wait('converged')];
    return [
      [
        ...setUp,
        inject({fault: 'rival', object: 'target'}),
        update(other),
        during(),
        update(base),
        during(),
        endFaults(),
        wait('settled'),
      ],
      ...[target, ...inputs].map((object) => [
        ...setUp,
        inject({fault: 'rival', object: manifestName(base.subject, object)}),
        update(other),
        during(),
        endFaults(),
        wait('settled'),
      ]),
    ];
  },
};
