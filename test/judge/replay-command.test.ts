import {expect, it} from 'vitest';
import {replayFor} from '../../src/judge/replay.js';
import type {Plan} from '../../src/model/plan.js';

const plan: Plan = {version: 1, scenario: 'flip', steps: [{create: {'spec.size': 3}}, {wait: 'settled'}]};
const replay = 'kubectl reconcile-stress --vary spec.size=1,3 --plan old --seed 7 -- op --vary x'.split(' ');

it("puts the trial's plan in place of the run's values and plans, and leaves the controller's words alone", () => {
  expect(replayFor({replay}, plan, 'flip').replay).toBe(
    "kubectl reconcile-stress --seed 7 --plan '{version: 1, scenario: flip, steps: [create: {spec.size: 3}, wait: settled]}' -- op --vary x",
  );
});

it('names the file where plans are saved', () => {
  const saved = replayFor({replay, plansDir: 'plans/'}, plan, 'flip');
  expect(saved.planFile).toMatch(/^plans\/flip-\w{8}\.yaml$/);
  expect(saved.replay).toContain(`--seed 7 --plan ${saved.planFile} -- op`);
});

it('repeats the scenario of a recording that has no plans', () => {
  expect(replayFor({replay: ['kubectl', 'reconcile-stress', '--', 'op']}, undefined, 'lag')).toEqual({
    replay: 'kubectl reconcile-stress --scenario lag -- op',
  });
});
