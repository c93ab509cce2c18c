import {lag} from '../faults/watch.js';
import {create, inject, lift, pause, react, remove, settle, update, vanish} from '../step.js';
import {oneForEachField, type Scenario} from './scenario.js';

const MOST_KINDS = 6;

export const lagScenario: Scenario = {
  name: 'lag',
  summary: "delays the controller's watch, one kind at a time, during create, flip and recreate",
  needs: ['tap'],
  plan({base, variants, survey, lagMs, random, collectsGarbage}) {
    if (survey.watched.length === 0) return "the controller watches none of the trial's kinds";
    const [first = base, ...others] = oneForEachField(variants, 3);
    return survey.watched.slice(0, MOST_KINDS).flatMap((kind) => {
      const lagging = inject(lag(kind, lagMs));
      const end = [pause(Math.round(1.3 * lagMs)), lift(), settle()];
      const setUp = [create(base), settle(), lagging];
      return [
        [lagging, create(base), ...end],
        [lagging, create(base), react(), update(first), ...end],
        ...[first, ...others].map((other) => [...setUp, update(other), react(), update(base), ...end]),
        [create(first), settle(), lagging, update(base), pause(random.between(100, 500)), update(first), ...end],
        ...(collectsGarbage ? [[...setUp, remove(), vanish(), create(first), ...end]] : []),
      ];
    });
  },
};
