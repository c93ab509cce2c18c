import {describe, expect, it} from 'vitest';
import {watching} from './story.js';

/** `late` begins the catching up after an outage of 3 s, `silent` after one since the start, and `timely` ends it. */
function judged(events: string, settings = {}) {
  const {story, widget, child} = watching(settings);
  let n = 1;
  const start = story.now;
  const acts = {
    'label+status': () => widget.set({'metadata.labels.team': `t${n++}`, 'status.hash': `h${n++}`}),
    'unlabel+status': () => widget.set({'metadata.labels.team': undefined, 'status.hash': `h${n++}`}),
    'own-label+status': () => widget.set({'metadata.labels.rev': `r${n++}`, 'status.hash': `h${n++}`}, 'controller'),
    silent: () => (story.lateSince = start),
    label: () => widget.set({'metadata.labels.team': `t${n++}`}),
    child: () => child.set({'data.size': `c${n++}`}),
    spec: () => widget.set({'spec.size': 2, 'status.observedGeneration': 2}),
    drift: () => child.set({'data.size': '9'}, 'another-system'),
    late: () => (story.lateSince = story.now - 3000),
    timely: () => (story.lateSince = undefined),
    pause: () => story.wait(4000),
    rest: () => story.wait(20_000),
  };
  for (const event of `rest ${events} rest`.split(' ')) {
    acts[event]();
    story.wait(100);
  }
  return story.end();
}

describe('a change to a label and to a child', () => {
  it('is a rollout when both are timely', () => {
    expect(judged('label child').rules).toEqual(['metadata-rollout']);
  });

  it.each([
    'late label child',
    'late child label',
    'label late child',
    'late label timely child',
    'child late label',
    'late label child timely rest label',
    'late label child timely rest spec child',
    'late label child rest late child spec',
    'late label+status child',
    'late child label+status',
    'label rest late unlabel+status child',
    'spec child rest silent label child',
    'label rest silent child late child',
  ])('is neither a finding nor a pass in "%s"', (events) => {
    const {rules, verdict, reasons} = judged(events);
    expect({rules, verdict}).toEqual({rules: [], verdict: 'inconclusive'});
    expect(reasons).toEqual([expect.stringMatching(/^ConfigMap .* Widget .* metadata-rollout/)]);
  });

  it.each([
    'late label',
    'late child',
    'late spec label child',
    'late label child spec',
    'spec pause late child label',
    'label rest late child',
    'late child timely label',
    'late label timely rest child',
    'late drift timely rest label child',
    'late label+status',
    'late own-label+status child',
    'spec child child rest silent label',
  ])('passes in "%s"', (events) => {
    expect(judged(events)).toMatchObject({rules: [], verdict: 'pass'});
  });

  it('passes if the rule is allowed', () => {
    expect(judged('late label child', {policy: {allow: ['metadata-rollout']}}).verdict).toBe('pass');
  });
});
