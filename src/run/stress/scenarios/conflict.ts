import {inject, wait} from '../plans/step.js';
import {aimedAt, type Scenario} from './scenario.js';

const MOST_WRITES = 12;

export const conflictScenario: Scenario = {
  name: 'conflict',
  summary: "a rival's write lands just before each of the controller's, in turn",
  needs: ['tap'],
  plan({base, survey}) {
    if (survey.writes.length === 0) return 'the controller made no write through the tap';
    // One to a trial: the event from a second rival write would hide that the first 409 was ignored.
    const writes = survey.writes.filter(({canConflict}) => canConflict).slice(0, MOST_WRITES);
    if (writes.length === 0) return 'none of its writes carries a resourceVersion or creates a fixed name';
    return writes.map(({write, after}) => aimedAt(after, base, [inject({fault: 'conflict', write})], [wait('fault')]));
  },
};
