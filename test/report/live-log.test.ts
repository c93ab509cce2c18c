import fc from 'fast-check';
import {describe, expect, it} from 'vitest';
import type {ChangeNotice, ConflictNotice, Notice} from '../../src/model/notice.js';
import {LiveLog} from '../../src/report/live-log.js';
import {PLAIN} from '../../src/report/style.js';

const web = {kind: 'Deployment', namespace: 'shop', name: 'web'};
const change = (fields: Partial<ChangeNotice> = {}): ChangeNotice => ({
  ...{type: 'change', seq: 1, at: 0, event: 'modified', object: web, role: 'target', class: 'spec', inBurst: false},
  ...{diff: [{path: 'spec.replicas', before: 1, after: 3}], writer: 'kubectl-patch', ...fields},
});
const status = (fields: Partial<ChangeNotice> = {}) => change({class: 'status', ...fields});
const conflict: ConflictNotice = {
  ...{
    type: 'conflict',
    seq: 1,
    at: 0,
    reason: 'Conflict',
    source: 'audit',
    client: 'maker',
    verb: 'create',
    message: '',
  },
  ...{written: {resource: 'pods'}, contended: {resource: 'resourcequotas', name: 'quota'}},
};

function logOf(notices: Notice[]) {
  const lines: string[] = [];
  const log = new LiveLog((drawn) => lines.push(...drawn), PLAIN);
  for (const notice of notices) {
    log.advance(notice.at);
    log.take(notice, notice.at);
  }
  log.flush();
  return lines;
}

describe('the live log', () => {
  it('shows the class, the object, the writer and the diff', () => {
    expect(logOf([change()])).toEqual([
      expect.stringMatching(/^\d\d:\d\d:\d\d\.\d spec +Deployment web {2}by kubectl-patch\n +spec.replicas: 1 → 3$/),
    ]);
  });

  it("takes back the start of a burst, but not other objects' lines", () => {
    const lines = logOf([status(), status({object: {...web, name: 'api'}}), status({at: 50, inBurst: true})]);
    expect(lines).toEqual([expect.stringContaining('Deployment api')]);
  });

  it('never folds a change of spec into a burst', () => {
    const lines = logOf([change(), status({at: 10}), change({at: 50, inBurst: true}), status({at: 60, inBurst: true})]);
    expect(lines.map((line) => line.split(/ +/)[1])).toEqual(['spec', 'spec']);
  });

  it("gives a Pod's deletion one line", () => {
    const going = {object: {kind: 'Pod', name: 'web-1'}, role: 'child', terminating: true} as const;
    const lines = logOf([
      change({...going, class: 'metadata-only'}),
      status(going),
      change({...going, event: 'deleted'}),
    ]);
    expect(lines).toEqual([expect.stringMatching(/deleted +Pod web-1/)]);
  });

  it('mentions a burst that does not end, ever more seldom', () => {
    const lines = logOf(Array.from({length: 250}, (_, index) => status({at: index * 100, inBurst: true})));
    expect(lines.map((line) => /still going after (\w+)/.exec(line)?.[1])).toEqual(['5s', '10s', '20s']);
  });

  it('folds floods into counted lines', () => {
    const pods = [...'abcdefgh'].map((name) =>
      change({event: 'added', role: 'child', object: {...web, kind: 'Pod', name}}),
    );
    expect(logOf([conflict, ...pods, conflict, conflict])).toEqual([
      expect.stringMatching(/Conflict +resourcequotas quota {2}×3\n +create of pods by maker/),
      expect.stringMatching(/churn +Pod ×8 {2}8 changes\n +8 added/),
    ]);
  });

  it('fits any diff in 80 columns, with no control characters', () => {
    const text = fc.string({
      unit: fc.constantFrom('a', ' ', '\x1b', '\x9b', '\n', '\u202e'),
      maxLength: 200,
      size: 'max',
    });
    fc.assert(
      fc.property(text, text, text, (path, before, after) => {
        const [drawn] = logOf([change({writer: '\x1b[2J', diff: [{path, before, after}]})]);
        for (const line of drawn!.split('\n')) expect(line).toMatch(/^[^\p{Cc}\u202e]{1,80}$/u);
      }),
      {seed: 1},
    );
  });
});
