import {expect, it} from 'vitest';
import {Random} from '../../../../src/run/stress/plans/random.js';
import {SCENARIOS} from '../../../../src/run/stress/scenarios/index.js';
import {Spec} from '../../../../src/run/stress/values/spec.js';
import {secret, target} from './sample-trials.js';

const NUMBERS = Array.from({length: 12}, (_, index) => index);

/** For an operator with twelve inputs, and twelve children of as many kinds. */
function stepsOf(scenario: string) {
  const inputs = NUMBERS.map((each) => ({...secret, object: {...secret.object, metadata: {name: `input${each}`}}}));
  const base = Spec.base({target, inputs, shared: []}, [{of: target, path: ['spec', 'size'], values: [1, 2]}]);
  const survey = {
    children: NUMBERS.map((each) => ({key: `Kind${each} a`, deletable: true, edits: []})),
    watched: NUMBERS.map((each) => ({kind: `Kind${each}`, resource: `kinds${each}`})),
    writes: NUMBERS.map((each) => ({write: {verb: 'create', resource: `kinds${each}`}})),
  };
  const materials: any = {base, variants: base.variants(), survey, lagMs: 1000, reactionMs: 50};
  const trials = SCENARIOS.find(({name}) => name === scenario)!.plan({...materials, random: new Random(1, scenario)});
  if (typeof trials === 'string') throw new Error(trials);
  return trials.flat();
}

it('drift reaches every child', () => {
  const drifts = stepsOf('drift').filter((step) => step.do === 'drift');
  expect(drifts).toMatchObject(NUMBERS.map((each) => ({child: `Kind${each} a`})));
});

it.each([
  ['lag', 'watch', NUMBERS.map((each) => `kinds${each}`)],
  ['relist', 'watch', NUMBERS.map((each) => `kinds${each}`)],
  ['contention', 'object', ['target', ...NUMBERS.map((each) => `secret/input${each}`)]],
])('%s has a fault for every %s', (scenario, key, wanted) => {
  const aims = stepsOf(scenario).flatMap((step) => (step.do === 'inject' ? step.fault[key] : []));
  expect([...new Set(aims)]).toEqual(wanted);
});
