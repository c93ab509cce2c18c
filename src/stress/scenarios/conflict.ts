import {conflict} from '../faults/write.js';
import {inject, struck} from '../step.js';
import {aimedAt, type Scenario} from './scenario.js';

const MOST_WRITES = 12;

export const conflictScenario: Scenario = {
  name: 'conflict',
  summary: "a rival's write lands just before each of the controller's, in turn",
  needs: ['tap'],
  plan({base, survey}) {
    // One to a trial: the event from a second rival write would hide that the first 409 was ignored.
    const writes = survey.writes.filter(({canConflict}) => canConflict).slice(0, MOST_WRITES);
    if (writes.length === 0) return 'none of its writes carries a resourceVersion or creates a fixed name';
    return writes.map((write) => aimedAt(write, base, [inject(conflict(write))], [struck()]));
  },
};
