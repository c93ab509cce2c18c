import {expect, it} from 'vitest';
import {keysFor} from '../../../src/library/config/from-flags.js';

it('saves a log file as seen from the new folder, and a workload as it is', () => {
  const logs = ['deploy/web', 'deploy/web.v2', 'docs/not-yet.log', 'operator.log'];
  expect(keysFor({logs}, [], 'e2e')).toEqual({
    logs: ['deploy/web', 'deploy/web.v2', '../docs/not-yet.log', '../operator.log'],
  });
});

it("saves no shard, and no plan that holds a Secret's value", () => {
  const plan = ['{steps: [annotate: secret/login, wait: healthy]}', '{steps: [create: {"secret/login:data.a": YQ==}]}'];
  expect(keysFor({shard: '1/3', plan}, [], '.')).toEqual({plan: [plan[0], '<redacted>']});
});
