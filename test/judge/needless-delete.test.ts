import {describe, expect, it} from 'vitest';
import {DeleteStory} from './delete-story.js';

const STATEFUL_SET = {apiVersion: 'apps/v1', 'spec.replicas': 0};

describe('with no step since the tree settled', () => {
  it('a delete under a fault fails the trial at once', () => {
    const story = new DeleteStory();
    const trial = story.settled().fault().deleteChild();
    expect(story.judge.hasFailed(trial.tree)).toBe(true);
    expect(story.end().findings).toMatchObject([{rule: 'needless-delete', object: {kind: 'ConfigMap', name: 'a'}}]);
  });

  it('the trial goes on if the rule is allowed', () => {
    const story = new DeleteStory('ConfigMap', {}, {policy: {allow: ['needless-delete']}});
    expect(story.judge.hasFailed(story.settled().fault().deleteChild().tree)).toBe(false);
  });

  it.each([
    ['a Pod', 'Pod', {}],
    ['a Job', 'Job', {apiVersion: 'batch/v1'}],
    ['a child with a generated name', 'ConfigMap', {'metadata.generateName': 'a-'}],
  ])('%s does not count', (_, kind, fields) => {
    const story = new DeleteStory(kind, fields);
    story.settled().fault().deleteChild();
    expect(story.found()).toEqual([]);
  });

  it('nor does a delete that is refused, while someone else removes the child', () => {
    const story = new DeleteStory();
    story
      .settled()
      .fault()
      .deleteChild({code: 409, rejection: {reason: 'Conflict', message: 'Precondition failed'}});
    expect(story.found()).toEqual([]);
  });

  it('the delete of a collection does', () => {
    const story = new DeleteStory();
    story.settled().fault().deleteChild({verb: 'deletecollection', name: undefined});
    expect(story.found()).toHaveLength(1);
  });

  it('nor does a child that the controller renews by itself', () => {
    const story = new DeleteStory();
    story.settled().deleteChild();
    story.settled().fault().deleteChild();
    expect(story.found()).toEqual([]);
  });

  it('nor does a late reaction to an update that only seemed to be done', () => {
    const story = new DeleteStory();
    story.settled().step('update').check(0).fault().deleteChild();
    expect(story.found()).toEqual([]);
  });

  it.each([
    ['ConfigMap', {}, 0],
    ['PersistentVolumeClaim', {}, 1],
    ['StatefulSet', {...STATEFUL_SET, 'status.observedGeneration': 1}, 1],
  ])('a %s that an update replaces counts only if it holds data', (kind, fields, count) => {
    const story = new DeleteStory(kind, fields);
    story.settled().step('update').deleteChild().createChild().check().fault().deleteChild();
    expect(story.found()).toHaveLength(count);
  });

  it('a child that a switch removes and brings back is not one that is replaced', () => {
    const story = new DeleteStory();
    story.settled().step('update').deleteChild().step('update').createChild().check();
    story.settled().fault().deleteChild();
    expect(story.found()).toHaveLength(1);
  });
});

describe('during an update', () => {
  const suspect = (story: DeleteStory) =>
    story.settled().fault().step('update').deleteChild().createChild().check().close();

  it('a delete is a finding once two trials with no fault have kept the child', () => {
    const story = new DeleteStory();
    const {tree} = suspect(story);
    for (let controls = 0; controls < 2; controls++) {
      expect(story.judge.needsControls(tree)).toBe(true);
      story.settled('control').step('update').check().close();
    }
    expect(story.judge.needsControls(tree)).toBe(false);
    expect(story.found()).toHaveLength(1);
  });

  it('is none if either deletes it too', () => {
    const story = new DeleteStory();
    suspect(story);
    story.settled('control').step('update').check().close();
    story.settled('control').step('update').deleteChild().createChild().check().close();
    expect(story.end()).toMatchObject({verdict: 'pass', findings: []});
  });

  it('rules out a pass if they were cut short', () => {
    const story = new DeleteStory();
    suspect(story);
    for (let controls = 0; controls < 2; controls++) story.settled('control').close();
    expect(story.end()).toMatchObject({verdict: 'inconclusive', reasons: [expect.stringContaining('ConfigMap a')]});
  });

  it('a repair of drift by replacement is none', () => {
    const story = new DeleteStory();
    const {tree} = story.settled().step('drift', true).deleteChild().createChild().check().close();
    expect([story.judge.needsControls(tree), story.found()]).toEqual([false, []]);
  });
});

describe('a child made again for a parent that has gone', () => {
  const deleted = (story: DeleteStory) => story.settled().fault().step('delete').deleteChild();

  it('counts once the controller has let the parent go', () => {
    const story = new DeleteStory();
    deleted(story).removeTarget('by the controller').createChild();
    expect(story.found()).toMatchObject([{message: expect.stringContaining('created it again')}]);
  });

  it('does not if its cache may not have shown the deletion', () => {
    const story = new DeleteStory();
    deleted(story).removeTarget('by another').createChild();
    const trial = deleted(story).removeTarget('by the controller');
    story.say({type: 'controller', event: 'started'});
    trial.createChild();
    expect(story.found()).toEqual([]);
  });
});
