import {toDuration} from '../../../model/duration.js';
import {creates} from '../faults/write-selector.js';
import {inject, pause, wait, type Step} from '../plans/step.js';
import {aimedAt, type KnownWrite, type Scenario} from './scenario.js';
import {mostTellingFirst} from './write-order.js';

export const lostReplyScenario: Scenario = {
  name: 'lost-reply',
  summary: 'lets each write through and loses the reply, with lag for a create',
  needs: ['tap'],
  plan({base, survey, lagMs}) {
    const writes = mostTellingFirst(survey.writes);
    if (writes.length === 0) return 'the controller made no write through the tap';
    const losing = ({write}: KnownWrite): Step => inject({fault: 'lost-reply', write});
    const onCreate = (known: KnownWrite): Step[] => {
      // With a prompt cache, the retry sees the first object and all is well.
      const lagging = survey.watched
        .filter(({resource}) => resource === known.write.resource)
        .map(({resource}) => inject({fault: 'lag', watch: resource, by: toDuration(lagMs)}));
      return aimedAt(known, base, [...lagging, losing(known)], [wait('fault'), pause(lagMs)]);
    };
    return [
      ...writes.filter(({write}) => creates(write)).map(onCreate),
      ...writes
        .filter(({write}) => !creates(write))
        .map((known) => aimedAt(known, base, [losing(known)], [wait('fault')])),
    ];
  },
};
