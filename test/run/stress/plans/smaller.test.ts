import fc from 'fast-check';
import {expect, it} from 'vitest';
import {smallerThan, weightOf} from '../../../../src/run/stress/plans/smaller.js';
import {sampleTrials, target} from './sample-trials.js';

const trialsOf = (seed: number) =>
  sampleTrials(seed, [{of: target, path: ['spec', 'size'], values: [1, 2, undefined]}]).trials;

it('plans the same trials for one seed, and others for another', () => {
  expect(JSON.stringify(trialsOf(1))).toBe(JSON.stringify(trialsOf(1)));
  expect(JSON.stringify(trialsOf(1))).not.toBe(JSON.stringify(trialsOf(2)));
});

it('shrinks every trial only to lighter ones that create before they act, and end with the same check', () => {
  const property = fc.property(fc.nat(), (seed) => {
    for (const steps of trialsOf(seed)) {
      for (const smaller of smallerThan(steps)) {
        expect(weightOf(smaller)).toBeLessThan(weightOf(steps));
        expect(smaller.find((step) => step.do !== 'inject')?.do).toBe('create');
        expect(smaller.at(-1)).toBe(steps.at(-1));
      }
    }
  });
  fc.assert(property, {seed: 1, numRuns: 10});
});
