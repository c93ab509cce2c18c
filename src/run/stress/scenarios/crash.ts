import {inject, wait} from '../plans/step.js';
import {aimedAt, type Scenario} from './scenario.js';
import {mostTellingFirst} from './write-order.js';

export const crashScenario: Scenario = {
  name: 'crash',
  summary: 'kills the controller after each of its writes in turn',
  needs: ['tap'],
  together: 6,
  plan({base, survey}) {
    if (survey.writes.length === 0) return 'the controller made no write through the tap';
    return mostTellingFirst(survey.writes).map((known) =>
      aimedAt(known, base, [inject({fault: 'crash', write: known.write})], [wait('fault')]),
    );
  },
};
