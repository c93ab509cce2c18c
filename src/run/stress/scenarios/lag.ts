import {toDuration} from '../../../model/duration.js';
import {create, deleteTarget, endFaults, inject, pause, update, wait} from '../plans/step.js';
import {oneForEachField, type Scenario} from './scenario.js';

export const lagScenario: Scenario = {
  name: 'lag',
  summary: "delays the controller's watch, one kind at a time, during create, flip and recreate",
  needs: ['tap'],
  plan({base, variants, survey, lagMs, random, collectsGarbage}) {
    if (survey.watched.length === 0) return "the controller watches none of the trial's kinds";
    const [first = base, ...others] = oneForEachField(variants, 3);
    return survey.watched.flatMap(({resource}) => {
      const lagging = inject({fault: 'lag', watch: resource, by: toDuration(lagMs)});
      const end = [pause(Math.round(1.3 * lagMs)), endFaults(), wait('settled')];
      const setUp = [create(base), wait('settled'), lagging];
      return [
        [lagging, create(base), ...end],
        [lagging, create(base), wait('reaction'), update(first), ...end],
        ...[first, ...others].map((other) => [...setUp, update(other), wait('reaction'), update(base), ...end]),
        [create(first), wait('settled'), lagging, update(base), pause(random.between(100, 500)), update(first), ...end],
        ...(collectsGarbage ? [[...setUp, deleteTarget(), wait('deleted'), create(first), ...end]] : []),
      ];
    });
  },
};
