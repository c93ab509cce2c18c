import {lag} from '../faults/watch.js';
import {loseReply} from '../faults/write.js';
import {inject, pause, struck} from '../step.js';
import {aimedAt, type Scenario} from './scenario.js';

const MOST_WRITES = 6;

export const lostReplyScenario: Scenario = {
  name: 'lost-reply',
  summary: 'lets each create through and loses the reply, with lag',
  needs: ['tap'],
  plan({base, survey, lagMs}) {
    const creates = survey.writes.filter(({verb, nth}) => verb === 'create' && nth === 1).slice(0, MOST_WRITES);
    if (creates.length === 0) return 'the controller creates nothing';
    return creates.map((write) => {
      // With a prompt cache, the retry sees the first object and all is well.
      const lagging = survey.watched
        .filter(({resource}) => resource === write.resource)
        .map((kind) => inject(lag(kind, lagMs)));
      return aimedAt(write, base, [...lagging, inject(loseReply(write))], [struck(), pause(lagMs)]);
    });
  },
};
