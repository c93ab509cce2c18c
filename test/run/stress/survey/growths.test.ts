import {expect, it} from 'vitest';
import {growthsOf} from '../../../../src/run/stress/survey/growths.js';
import {Spec} from '../../../../src/run/stress/values/spec.js';
import {subject, target} from '../plans/sample-trials.js';

const fieldOf = (name: string, ...values: any[]) => ({of: target, path: ['spec', name], values});

function child(kind: string, name: string, spec = {}): any {
  return {
    role: 'child',
    generated: false,
    key: `${kind} ${name}`,
    source: {apiVersion: 'v1', kind, metadata: {name}, spec},
  };
}

function objectsOf(spec: Spec) {
  const {replicas, storage, exposed, workers} = spec.objectOf(target).spec as any;
  const each = (count: number, make: (index: number) => any) => Array.from({length: count}, (_, index) => make(index));
  return [
    ...each(replicas, (index) => child('PersistentVolumeClaim', `data-${index}`, {resources: {requests: {storage}}})),
    ...each(workers, (index) => child('Pod', `worker-${index}`)),
    ...(exposed ? [child('Service', 'web')] : []),
  ];
}

it('gives one update for each thing gained, in the direction that gains it, with data first', () => {
  const base = Spec.base(subject, [
    fieldOf('exposed', true, false),
    fieldOf('note', 'a', 'b'),
    fieldOf('workers', 1, 2),
    fieldOf('replicas', 2, 1, 3),
    fieldOf('storage', '900Mi', '1Gi'),
  ]);
  expect(growthsOf(base, base.variants(), objectsOf).map(({from, to}) => to.changeFrom(from))).toEqual([
    'set spec.replicas to 2',
    'set spec.storage to "1Gi"',
    'set spec.exposed to true',
  ]);
});
