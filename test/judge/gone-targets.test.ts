import {describe, expect, it} from 'vitest';
import {Story, watching} from './story.js';

const HEALTHY = {'status.observedGeneration': 1, 'status.ready': true};

function churn(story: Story, count: number) {
  for (let index = 0; index < count; index++)
    story.wait(10).put('added', 'target', `t${index}`, `Widget w${index}`, HEALTHY).remove();
  return story.wait(3000).end();
}

it('forgets the targets that went first, and says so', () => {
  const {story} = watching();
  const report = churn(story, 600);
  expect(report).toMatchObject({verdict: 'pass', counts: {changes: 1200}});
  expect(report.objects.map(({object}) => object.name).slice(0, 3)).toEqual(['a', 'a', 'w100']);
  expect(report.limits.join()).toContain('leaves out 100 targets');
  expect(story.judge.store.trees.size).toBe(501);
});

it('keeps a deleted target whose child is still there', () => {
  const {story, widget} = watching();
  widget.remove();
  expect(churn(story, 600).objects[1]).toMatchObject({object: {kind: 'ConfigMap'}});
});

it('keeps the doubt about a target that no controller saw', () => {
  const story = new Story('watch');
  story.put('added', 'target', 'first', 'Widget ignored', {}).remove();
  expect(churn(story, 600)).toMatchObject({
    verdict: 'inconclusive',
    reasons: [expect.stringContaining('Widget ignored shows no sign of a controller')],
  });
});

it('keeps a target whose reconciles kept failing', () => {
  const {story, widget, child} = watching();
  for (let count = 0; count < 3; count++)
    story.say({type: 'failed-reconcile', namespace: 'w', name: 'a', message: 'no'});
  widget.remove();
  child.remove();
  expect(churn(story, 600).failedReconciles).toMatchObject([{name: 'a', count: 3}]);
});

it('keeps a finding that is made only when its target is closed', () => {
  const {story, widget, child} = watching();
  widget.set({'spec.size': 2});
  widget.set({'status.observedGeneration': 2});
  widget.set({'status.observedGeneration': 1});
  widget.set({'status.observedGeneration': 2});
  story.wait(3000);
  widget.remove();
  child.remove();
  const report = churn(story, 600);
  expect(report.rules).toEqual(['stale-write']);
  expect(report.objects.map(({object}) => object.name)).not.toContain('a');
});

describe('with expect', () => {
  function settleAndGo(rule: string, first: object) {
    const story = new Story('watch', {expect: [{rule}]});
    const target = story.put('added', 'target', 'first', 'Widget first', first);
    target.set(HEALTHY);
    story.wait(31_000);
    target.remove();
    return churn(story, 600);
  }

  it('counts a forgotten target as checked', () => {
    expect(settleAndGo('self.spec.size == 1', {'spec.size': 1})).toMatchObject({verdict: 'pass'});
  });

  it('fails on a forgotten target', () => {
    expect(settleAndGo('self.spec.size == 1', {'spec.size': 2})).toMatchObject({
      findings: [{rule: 'expectation-failed', object: {name: 'first'}}],
      reasons: [],
    });
  });

  it('says that it could not be evaluated on a forgotten target', () => {
    expect(settleAndGo('self.spec.sise == 1', {'spec.size': 1})).toMatchObject({
      verdict: 'inconclusive',
      reasons: [expect.stringContaining('could not be evaluated on Widget first')],
    });
  });
});
