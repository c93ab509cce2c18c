import fc from 'fast-check';
import {expect, it} from 'vitest';
import {Random} from '../../src/stress/random.js';
import {SCENARIOS} from '../../src/stress/scenarios/index.js';
import {smallerThan, weightOf} from '../../src/stress/smaller.js';
import {Spec} from '../../src/stress/values/spec.js';

const target: any = {type: {resource: 'widgets'}, object: {kind: 'Widget', metadata: {name: 'a'}}};
const base = Spec.base({target, inputs: [], shared: []}, [
  {of: target, path: ['spec', 'size'], values: [1, 2, undefined]},
]);
const write: any = {verb: 'create', resource: 'widgets', nth: 1, canConflict: true, text: 'create'};
const trialsOf = (seed: number) =>
  SCENARIOS.flatMap(({name, plan}) => {
    const children = [{key: 'ConfigMap a', deletable: true, edits: []}];
    const survey = {children, spared: [], watched: [{kind: 'Widget', resource: 'widgets'}], writes: [write]};
    const materials = {
      base,
      variants: base.variants(),
      removals: [],
      survey,
      collectsGarbage: true,
      lagMs: 1000,
      reactionMs: 50,
    };
    const trials = plan({...materials, random: new Random(seed, name)});
    if (typeof trials === 'string') throw new Error(`${name}: ${trials}`);
    return trials;
  });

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
