import {burst, create, endFaults, inject, pause, wait} from '../plans/step.js';
import {ARRIVAL_MS, oneForEachField, type Scenario} from './scenario.js';

export const missedScenario: Scenario = {
  name: 'missed',
  summary: 'hides intermediate updates, as a relist does',
  needs: ['tap'],
  plan({base, variants, survey}) {
    const trials = oneForEachField(variants, 4).flatMap((other, index) => {
      const kind = survey.watched.find(({resource}) => resource === other.field?.of.type.resource);
      if (!kind) return [];
      const third = variants.find((spec) => spec !== other && spec.field?.of === other.field?.of);
      const paths = [[other, base], [other, base, other], ...(third ? [[third, other]] : [])];
      return paths
        .slice(0, index === 0 ? undefined : 1)
        .map((path) => [
          create(base),
          wait('settled'),
          inject({fault: 'hide', watch: kind.resource}),
          burst(path),
          wait('published'),
          pause(ARRIVAL_MS),
          endFaults(),
          wait('settled'),
        ]);
    });
    return trials.length > 0 ? trials : 'the controller does not watch the objects that vary';
  },
};
