import {inject, wait} from '../plans/step.js';
import {aimedAt, type Scenario} from './scenario.js';

/** Each costs a restart. */
const MOST_WRITES = 8;

export const crashScenario: Scenario = {
  name: 'crash',
  summary: 'kills the controller after each of its writes in turn',
  needs: ['tap'],
  plan({base, survey, random}) {
    const chosen = new Set(
      random
        .shuffle(survey.writes)
        .toSorted((a, b) => (a.write.nth ?? 1) - (b.write.nth ?? 1))
        .slice(0, MOST_WRITES),
    );
    if (chosen.size === 0) return 'the controller made no write through the tap';
    return survey.writes
      .filter((write) => chosen.has(write))
      .map(({write, after}) => aimedAt(after, base, [inject({fault: 'crash', write})], [wait('fault')]));
  },
};
