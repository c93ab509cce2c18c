import fc from 'fast-check';
import {expect, it} from 'vitest';
import {breadthFirst, fieldsIn, identityOf, nextFirst, restarts} from '../../../../src/run/stress/plans/order.js';
import {create} from '../../../../src/run/stress/plans/step.js';
import {SCENARIOS} from '../../../../src/run/stress/scenarios/index.js';
import {lackOfBreadth} from '../../../../src/run/stress/trials/unjudged.js';
import {Spec} from '../../../../src/run/stress/values/spec.js';
import {sampleTrials, target} from './sample-trials.js';

function planned(seed: number, count: number) {
  const fields = Array.from({length: count}, (_, index) => ({
    of: target,
    path: ['spec', `f${index}`],
    values: [undefined, 1],
  }));
  return {fields, ...sampleTrials(seed, fields)};
}

it('puts one trial of each scenario first, then every field, then the rest, and loses none', () => {
  const property = fc.property(fc.nat(), fc.integer({min: 1, max: 12}), (seed, count) => {
    const {fields, scenarios} = planned(seed, count);
    const scripts = breadthFirst(scenarios);
    expect(new Set(scripts.map(({steps}) => steps))).toEqual(new Set(scenarios.flatMap(({trials}) => trials)));
    expect(scripts.slice(0, SCENARIOS.length).map(({scenario}) => scenario)).toEqual(SCENARIOS.map(({name}) => name));

    const breadth = scripts.slice(
      0,
      scripts.findIndex(({priority}) => priority === 'depth'),
    );
    expect(breadth).toEqual(scripts.filter(({priority}) => priority !== 'depth'));
    for (const name of ['flip', 'remove']) {
      const tried = breadth.filter(({scenario}) => scenario === name).flatMap(({steps}) => fieldsIn(steps));
      expect(new Set(tried)).toEqual(new Set(fields));
    }
    // Each group of restarts makes all other trials finish first.
    const groups = scripts.filter(({steps}, index) => restarts(steps) && !restarts(scripts[index - 1]!.steps));
    expect(groups.length).toBeLessThanOrEqual(3);
  });
  fc.assert(property, {seed: 1, numRuns: 10});
});

it('can begin with the trials that stop the controller, but not with one that must run alone', () => {
  const names = breadthFirst(planned(1, 3).scenarios, true).map(({scenario}) => scenario);
  expect(names.slice(0, 4)).toEqual(['offline', 'stale', 'crash', 'burst']);
  expect(new Set(names.slice(0, SCENARIOS.length)).size).toBe(SCENARIOS.length);
});

it("does not let a trial whose fault missed stand for its scenario's other trials", () => {
  const scripts = breadthFirst(planned(1, 3).scenarios);
  const performed: any[] = scripts.slice(0, SCENARIOS.length).map((script) => ({...script, hadNoEffect: false}));
  const waiting = scripts.slice(SCENARIOS.length);
  expect(lackOfBreadth(performed, waiting)).toBeUndefined();

  performed.find(({scenario}) => scenario === 'lag').hadNoEffect = true;
  expect(lackOfBreadth(performed, waiting)?.message).toMatch(/before a trial of lag had ended/);
  expect(lackOfBreadth(performed, [])).toBeUndefined();
  const reordered = nextFirst(waiting, 'lag');
  expect(reordered[0]).toMatchObject({scenario: 'lag', priority: 'scenario'});
  expect(new Set(reordered.map(({steps}) => steps))).toEqual(new Set(waiting.map(({steps}) => steps)));
});

it.each([
  ['Secret', 'a', 'b'],
  ['ConfigMap', `${'x'.repeat(200)}a`, `${'x'.repeat(200)}b`],
])('tells apart trials whose values in a %s are shown alike', (kind, one, other) => {
  const field = {of: {...target, object: {...target.object, kind}}, path: ['data', 'key'], values: ['', one, other]};
  const base = Spec.base({target} as any, [field]);
  const identity = (value: string) => identityOf({scenario: 'flip', steps: [create(base.with(field, value))]});
  expect(identity(one)).not.toBe(identity(other));
  expect(identity(one)).toBe(identity(one));
});
