import fc from 'fast-check';
import {describe, expect, it} from 'vitest';
import {object, openTree} from './open-tree.js';

const web = object('Deployment', 'web', {labels: {watched: 'yes'}});
const set = object('ReplicaSet', 'web-1', {owners: [web]});
const pod = object('Pod', 'web-1-a', {owners: [set]});
const stranger = object('Deployment', 'other');

describe('ObjectTree', () => {
  it('lists owners before children, and nothing else, in whatever order the lists came', () => {
    const all = [web, set, pod, stranger, object('ReplicaSet', 'other-1', {owners: [stranger]})];
    fc.assert(
      fc.property(fc.shuffledSubarray(all, {minLength: all.length}), fc.boolean(), (shuffled, live) => {
        const {log, see} = openTree(live ? [] : shuffled);
        if (live) for (const each of shuffled) see('added', each);
        const event = live ? 'added' : 'listed';
        expect(log).toEqual([`${event} target web`, `${event} child web-1`, `${event} child web-1-a`]);
      }),
      {seed: 1},
    );
  });

  it('adopts and releases a whole branch, and does not call an old object new', () => {
    const orphan = object('ReplicaSet', 'web-1');
    const {log, see} = openTree([web, orphan, pod]);
    see('modified', set);
    see('modified', orphan);
    see('modified', pod);
    expect(log.slice(1)).toEqual([
      'listed child web-1',
      'listed child web-1-a',
      'released child web-1',
      'released child web-1-a',
    ]);
  });

  it('releases a target that loses its label', () => {
    const {log, see} = openTree([web, set]);
    see('modified', object('Deployment', 'web'));
    expect(log.slice(2)).toEqual(['released target web', 'released child web-1']);
  });

  it("keeps a deleted target's children, even late ones, apart from its successor's", () => {
    const {entries, see} = openTree([web, set]);
    see('deleted', web);
    see('added', {...web, metadata: {...web.metadata, uid: 'second'}});
    see('modified', set);
    see('added', object('ReplicaSet', 'late', {owners: [web]}));
    const first = web.metadata.uid;
    expect(entries.slice(2).map(({event, tree}) => [event, tree])).toEqual([
      ['deleted', first],
      ['added', 'second'],
      ['modified', first],
      ['added', first],
    ]);
  });

  it('lets go of a ring of owners', () => {
    const {log, see} = openTree([web, object('ReplicaSet', 'web-1', {owners: [pod, web]}), pod]);
    see('modified', object('ReplicaSet', 'web-1', {owners: [pod]}));
    expect(log.slice(3)).toEqual(['released child web-1', 'released child web-1-a']);
  });

  it('gives an input no tree, and hides its values', () => {
    const {entries} = openTree([{...object('Secret', 'login'), data: {password: btoa('hunter2')}}]);
    expect(entries).toMatchObject([{role: 'input', tree: undefined}]);
    expect(JSON.stringify(entries)).not.toContain(btoa('hunter2'));
  });
});
