import {expect, it} from 'vitest';
import {keysFor} from '../../src/config/from-flags.js';

it('saves a log file as seen from the new folder, and a workload as it is', () => {
  const logs = ['deploy/web', 'deploy/web.v2', 'docs/not-yet.log', 'operator.log'];
  expect(keysFor({logs}, [], 'e2e')).toEqual({
    logs: ['deploy/web', 'deploy/web.v2', '../docs/not-yet.log', '../operator.log'],
  });
});
