import {oneUpdate} from '../../../../src/run/stress/fields/quick-trials.js';
import {Random} from '../../../../src/run/stress/plans/random.js';
import type {Step} from '../../../../src/run/stress/plans/step.js';
import {SCENARIOS} from '../../../../src/run/stress/scenarios/index.js';
import type {Subject} from '../../../../src/run/stress/subject/subject.js';
import {Spec} from '../../../../src/run/stress/values/spec.js';
import type {Field} from '../../../../src/run/stress/values/vary.js';

export const target: any = {
  type: {resource: 'widgets.example.com', plural: 'widgets'},
  object: {kind: 'Widget', metadata: {name: 'a'}, spec: {size: 1, note: 'hi', ports: [{port: 80}]}},
};
export const secret: any = {
  type: {resource: 'secrets', plural: 'secrets'},
  object: {apiVersion: 'v1', kind: 'Secret', metadata: {name: 'login'}, data: {user: 'YQ=='}},
};
export const subject: Subject = {target, inputs: [secret], shared: []};

/** Every scenario's trials, for a controller that has one child and makes one write. */
export function sampleTrials(seed: number, fields: Field[], {lagMs = 1000, reactionMs = 50} = {}) {
  const base = Spec.base(subject, fields);
  const survey = {
    children: [{key: 'ConfigMap a', deletable: true, edits: [{path: ['data', 'size'], value: '2'}]}],
    spared: [],
    podImages: ['web:1'],
    watched: [{kind: 'Widget', resource: 'widgets.example.com'}],
    fixedNames: new Set<string>(),
    writes: [
      {write: {verb: 'create' as const, resource: 'widgets.example.com'}, canConflict: true, place: 'last' as const},
    ],
    reads: [],
    hasFinalizer: true,
    readsAnyVersion: true,
  };
  const image = {of: target, path: ['spec', 'image'], values: [undefined, 'no-such-image']};
  const unstartable = [{spec: base.with(image, 'no-such-image'), by: 'image' as const}];
  const materials = {
    base,
    unstartable,
    variants: base.variants(),
    removals: [],
    fields: {suspects: [], alike: [], singles: base.variants().map((spec) => oneUpdate(base, spec)), oneWay: []},
    survey,
    collectsGarbage: true,
    lagMs,
    reactionMs,
  };
  const scenarios = SCENARIOS.map(({name, plan, triesEachField}) => {
    const trials: Step[][] | string = plan({...materials, random: new Random(seed, name)});
    if (typeof trials === 'string') throw new Error(`${name}: ${trials}`);
    return {scenario: name, trials, triesEachField};
  });
  return {base, scenarios, trials: scenarios.flatMap(({trials}) => trials)};
}
