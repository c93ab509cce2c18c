import {crash} from '../faults/write.js';
import {inject, struck} from '../step.js';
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
        .toSorted((a, b) => a.nth - b.nth)
        .slice(0, MOST_WRITES),
    );
    if (chosen.size === 0) return 'the controller made no write through the tap';
    return survey.writes
      .filter((write) => chosen.has(write))
      .map((write) => aimedAt(write, base, [inject(crash(write))], [struck()]));
  },
};
