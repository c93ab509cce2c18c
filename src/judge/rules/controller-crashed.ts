import {lostElection} from '../lost-election.js';
import type {Rule} from '../rule.js';

/** A controller is meant to outlive anything that the API server can tell it. */
export const controllerCrashed: Rule = {
  id: 'controller-crashed',
  severity: 'error',
  observe: () => ({
    *onController(entry) {
      const {event, how, output, seq} = entry;
      if (event !== 'exited' || lostElection(entry)) return;
      yield {
        object: {kind: 'Process', name: 'controller'},
        message: `the controller exited by itself, with ${how ?? 'no exit code'}`,
        details: output,
        advice: 'Its last lines of output are above. A failed reconcile should be retried, and not end the process.',
        evidence: [seq],
      };
    },
  }),
};
