import {inject, wait} from '../plans/step.js';
import {aimedAt, type Scenario} from './scenario.js';
import {mostTellingFirst} from './write-order.js';

export const conflictScenario: Scenario = {
  name: 'conflict',
  summary: "a rival's write lands just before each of the controller's, in turn",
  needs: ['tap'],
  plan({base, survey}) {
    if (survey.writes.length === 0) return 'the controller made no write through the tap';
    // One to a trial: the event from a second rival write would hide that the first 409 was ignored.
    const writes = mostTellingFirst(survey.writes.filter(({canConflict}) => canConflict));
    if (writes.length === 0) return 'none of its writes carries a resourceVersion or creates a fixed name';
    return writes.map((known) =>
      aimedAt(known, base, [inject({fault: 'conflict', write: known.write})], [wait('fault')]),
    );
  },
};
