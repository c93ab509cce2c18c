import {expect, it} from 'vitest';
import {bindPlans} from '../../../../src/run/stress/plans/bind.js';
import {parsePlans} from '../../../../src/run/stress/plans/read.js';
import {smallerThan} from '../../../../src/run/stress/plans/smaller.js';
import {subject} from './sample-trials.js';

const bind = (...steps: string[]) => bindPlans(parsePlans(`{version: 1, steps: [${steps.join()}]}`, 'p.yaml'), subject);
const stuck = ['create: {}', 'update: {spec.image: no-such-image}', 'wait: pod-stuck'];

it('gives a spec that Pods get stuck with no fresh object', () => {
  const {variants} = bind(...stuck, 'update: {spec.size: 2}', 'wait: settled');
  expect(variants.map(String)).toEqual(['spec.size=2']);
});

it('refuses a plan that would judge such a spec', () => {
  expect(() => bind(...stuck, 'wait: settled')).toThrow(/Pods cannot start with this spec/);
});

it('shrinks away other updates, but neither the bad one nor the way back', () => {
  const [create, ...bad] = stuck;
  const {steps} = bind(create!, 'wait: settled', 'update: {spec.size: 2}', ...bad, 'update: {}', 'wait: settled')
    .plans[0]!;
  expect(smallerThan(steps)).toContainEqual(steps.toSpliced(2, 1));
  for (const smaller of smallerThan(steps)) expect(smaller.slice(-4)).toEqual(steps.slice(-4));
});
