import {RETRY_AFTER_MS, type ServerErrorCode} from '../../../tap/server-errors.js';
import {inject, pause, wait, type Step} from '../plans/step.js';
import {aimedAt, type KnownRead, type KnownWrite, type Scenario} from './scenario.js';
import {mostTellingFirst} from './write-order.js';

/**
 * How long the errors go on after the first. A work queue retries several times in that while, and a controller that
 * waits a minute after each error, as kopf does, gets only one.
 */
const ERRORS_LAST_MS = 300;
/** So many writes get a 500 before the reads and the other codes have their turn. */
const FIRST_WRITES = 3;

export const errorsScenario: Scenario = {
  name: 'errors',
  summary: 'answers each of its writes and reads, in turn, with a 429, 500 or 503',
  needs: ['tap'],
  plan({base, survey}) {
    const writes = mostTellingFirst(survey.writes);
    const requests = [...writes.slice(0, FIRST_WRITES), ...survey.reads.slice(0, 1)];
    const [first, second = first] = requests;
    if (!first || !second) return 'the controller made no write or read through the tap';
    const trial = (known: KnownWrite | KnownRead, code: ServerErrorCode): Step[] => {
      const request = 'write' in known ? {write: known.write} : {read: known.read};
      const lastsMs = ERRORS_LAST_MS + (code === 500 ? 0 : RETRY_AFTER_MS);
      return aimedAt(known, base, [inject({fault: 'errors', ...request, code})], [wait('fault'), pause(lastsMs)]);
    };
    // client-go and kopf retry a 429 or 503 by themselves, in the same way for every request. A 500 reaches the
    // controller's own code, so each request gets that.
    return [
      ...requests.map((known) => trial(known, 500)),
      trial(first, 429),
      trial(second, 503),
      ...[...writes.slice(FIRST_WRITES), ...survey.reads.slice(1)].map((known) => trial(known, 500)),
    ];
  },
};
