import {describe, expect, it} from 'vitest';
import {StressStory, watching} from './story.js';

const GOOD = {containers: [{name: 'app', image: 'app:1'}]};
const BAD = {...GOOD, nodeSelector: {'example.invalid/no-such-node': 'true'}};

/** The report on a trial whose Pod is still stuck. `set` and `config` are what its other objects have then. */
function stuckWith({set = {}, config = {}}: {set?: object; config?: object}) {
  const story = new StressStory();
  const status = {observedGeneration: 1, replicas: 1, readyReplicas: 1, updatedReplicas: 1};
  const healthy = {apiVersion: 'apps/v1', 'metadata.uid': 'set', spec: {replicas: 1, template: {spec: GOOD}}, status};
  const owner = {'metadata.ownerReferences': [{kind: 'StatefulSet', name: 'a', uid: 'set'}]};
  const fresh = {
    'StatefulSet a': healthy,
    'Pod a-0': {...owner, spec: GOOD, 'status.conditions': [{type: 'Ready', status: 'True'}]},
    'ConfigMap a': {'data.ready': '1'},
  };
  const references = story.references(fresh, fresh);
  const {trial} = story.trial('scenario', {
    'StatefulSet a': {...healthy, 'status.readyReplicas': 0, ...set},
    'Pod a-0': {
      ...owner,
      spec: BAD,
      'status.conditions': [{type: 'PodScheduled', status: 'False', reason: 'Unschedulable'}],
    },
    'ConfigMap a': {'data.ready': '1', ...config},
  });
  return story.check(trial, references).end();
}

describe("an operator's StatefulSet with a stuck Pod", () => {
  it('is a warning once the bad value is gone from all that the operator writes', () => {
    expect(stuckWith({config: {'data.ready': '0'}})).toMatchObject({
      verdict: 'pass',
      findings: [{rule: 'not-converged', severity: 'warning', details: [expect.stringContaining('ConfigMap a')]}],
    });
  });

  it.each([
    ['its template', {set: {'spec.template.spec': BAD}}],
    ['another child', {config: {'data.selector': 'example.invalid/no-such-node=true'}}],
  ])('is an error while %s has the bad value', (_, state) => {
    expect(stuckWith(state)).toMatchObject({verdict: 'fail', rules: ['path-dependent']});
  });

  it('is an error where the operator has chosen to replace Pods itself', () => {
    expect(stuckWith({set: {'spec.updateStrategy.type': 'OnDelete'}}).verdict).toBe('fail');
  });
});

it('takes the way back for no stale write, though the spec spells the quantity differently', () => {
  const {story, widget, child} = watching();
  for (const [asked, stored] of [
    ['2', '2'],
    ['1M', '1M'],
    ['2000m', '2'],
  ]) {
    widget.set({'spec.cpu': asked});
    child.set({'data.cpu': stored});
    story.wait(3000);
  }
  expect(story.end().rules).toEqual([]);
});
