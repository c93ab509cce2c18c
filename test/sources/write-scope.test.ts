import {describe, expect, it} from 'vitest';
import type {WriteSeen} from '../../src/model/entry.js';
import type {Write} from '../../src/model/write.js';
import {HOLD_MS, WriteScope} from '../../src/sources/write-scope.js';
import {object, openTree, selection} from './open-tree.js';

const web = object('Deployment', 'web', {labels: {watched: 'yes'}});
const other = object('Deployment', 'web-api');
const otherSet = object('ReplicaSet', 'web-api-1', {owners: [other]});
const ours = web.metadata.uid!;
const failing = {code: 422, rejection: {reason: 'Invalid', message: ''}};

function start() {
  const {tree, see} = openTree([web, other, otherSet, object('Secret', 'login'), object('ConfigMap', 'web-notes')]);
  const kept: Array<WriteSeen & {at: number}> = [];
  const scope = new WriteScope(tree, selection, (write, at) => kept.push({...write, at}));
  const take = (write: Partial<Write>, at = 0) =>
    scope.take({source: 'audit', resource: 'configmaps', namespace: 'shop', code: 200, ...write}, at, at);
  return {scope, kept, see, take};
}

describe('WriteScope', () => {
  const contended = {resource: 'secrets', namespace: 'shop', name: 'login'};
  it.each<[string, Partial<Write>, Array<string | undefined>]>([
    ['to a target', {resource: 'deployments', name: 'web'}, [ours]],
    ['to the same name in another namespace', {resource: 'deployments', name: 'web', namespace: 'x', ...failing}, []],
    ['whose body names a followed owner', {owners: [ours], ...failing}, [ours]],
    ['that contends for an input', {code: 409, rejection: {reason: 'Conflict', message: '', contended}}, [undefined]],
    ['that fails to create an object named after a target', {name: 'web-config', ...failing}, [ours]],
    ['that fails to create an object named after another', {name: 'web-api-config', ...failing}, []],
    ['that fails to create a look-alike', {name: 'webby', ...failing}, []],
    ['to an unrelated object that is named after a target', {name: 'web-notes', ...failing}, []],
    ['to an Event', {resource: 'events', name: 'web-1.17a', ...failing}, []],
    ['from the tap, to nothing known', {source: 'tap', name: 'anything'}, [undefined]],
    ['from the tap, to an unselected object', {source: 'tap', resource: 'deployments', name: 'web-api'}, []],
    ["from the tap, to another's child", {source: 'tap', resource: 'replicasets', name: 'web-api-1'}, []],
    ['from the tap, for another owner', {source: 'tap', owners: [other.metadata.uid!], ...failing}, []],
  ])('places a write %s', (_, write, trees) => {
    const {scope, kept, take} = start();
    take(write);
    scope.drain();
    expect(kept.map(({tree}) => tree)).toEqual(trees);
  });

  it('holds a write until its object shows up, and keeps its time and order', () => {
    const {scope, kept, see, take} = start();
    take({name: 'made', verb: 'create'}, 5);
    scope.advance(HOLD_MS);
    expect(kept).toEqual([]);
    see('added', object('ConfigMap', 'made', {owners: [web]}));
    take({name: 'made', verb: 'update'}, 9);
    expect(kept).toMatchObject([
      {verb: 'create', at: 5, tree: ours},
      {verb: 'update', at: 9, tree: ours},
    ]);
    expect(scope.holding).toBe(false);
  });

  it('keeps a write that trails a deletion', () => {
    const {kept, see, take} = start();
    see('deleted', web);
    take({resource: 'deployments', name: 'web'});
    expect(kept).toMatchObject([{tree: ours}]);
  });
});
