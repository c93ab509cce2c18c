import {toDuration} from '../../../model/duration.js';
import {creates} from '../faults/write-selector.js';
import {inject, pause, wait} from '../plans/step.js';
import {aimedAt, type Scenario} from './scenario.js';

const MOST_WRITES = 6;

export const lostReplyScenario: Scenario = {
  name: 'lost-reply',
  summary: 'lets each create through and loses the reply, with lag',
  needs: ['tap'],
  plan({base, survey, lagMs}) {
    const writes = survey.writes.filter(({write}) => creates(write) && write.nth === undefined).slice(0, MOST_WRITES);
    if (writes.length === 0) return 'the controller created nothing in answer to a create or an update';
    return writes.map(({write, after}) => {
      // With a prompt cache, the retry sees the first object and all is well.
      const lagging = survey.watched
        .filter(({resource}) => resource === write.resource)
        .map(({resource}) => inject({fault: 'lag', watch: resource, by: toDuration(lagMs)}));
      return aimedAt(after, base, [...lagging, inject({fault: 'lost-reply', write})], [wait('fault'), pause(lagMs)]);
    });
  },
};
