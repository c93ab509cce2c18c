import {describe, expect, it} from 'vitest';
import {complaints, withReport} from '../run/stress/run-stress.js';
import {kubectl} from '../support/control-plane.js';
import {folder, useGoOperator} from './go-operator.js';

const STRESS = 'reconcile-stress -f config/crd/bases -f config/samples --sandbox';
const {binary} = useGoOperator();

async function stress(flags: string[], operatorFlags: string) {
  const args = [...STRESS.split(' '), '-ojson', '--seed=1', ...flags, '--', binary, ...operatorFlags.split(' ')];
  const {code, report} = withReport(await kubectl(args, {cwd: folder}));
  return {code, report, story: complaints(report).join('\n')};
}

/** Only the two full runs take their values from the schema. One field is enough for the rest, and much quicker. */
const REPLICAS = 'spec.replicas=1,2';

/** Three control planes share the machine, which can then be too busy for the usual deadline. */
const ELECT = '--leader-elect --lease-duration=2m --renew-deadline=1m';

const CORRECT = [
  {flags: `--workers=8 ${ELECT}`, only: undefined},
  {flags: `--workers=1 ${ELECT}`, only: ['flip', 'offline']},
  {flags: '--workers=8', only: ['burst', 'offline']},
  {flags: '--namespace=shop', only: ['recreate', 'offline']},
];

const FLAWED = [
  {
    flaw: 'missing-owns',
    scenario: 'drift',
    // A poke brings the Service back, which makes this a warning.
    code: 0,
    finding: {rule: 'drift-unrepaired', kind: 'Service', says: /Owns/},
  },
  {
    flaw: 'generation-filter',
    scenario: 'flip',
    vary: 'configmap/pages:data["index.html"]=Hello,Goodbye',
    code: 1,
    finding: {rule: 'path-dependent', kind: 'Deployment', says: /content-hash[^]*GenerationChangedPredicate/},
  },
  {
    flaw: 'ignored-conflict',
    scenario: 'conflict',
    code: 1,
    finding: {rule: 'conflict-terminal', kind: 'Site', says: /status/},
  },
  {
    flaw: 'status-timestamp',
    scenario: 'burst',
    code: 1,
    finding: {rule: 'hot-loop', kind: 'Site', says: /status\.lastReconciled/},
  },
];

describe.concurrent('an operator on controller-runtime', () => {
  it('passes the command that a Kubebuilder user types', async () => {
    const {code, stdout, stderr} = await kubectl(`${STRESS} -- go run ./cmd`.split(' '), {cwd: folder});
    expect(code, stdout + stderr).toBe(0);
    expect(stdout).toContain('spec.replicas');
  });

  for (const {flags, only} of CORRECT) {
    it(`passes with ${flags}`, async () => {
      const {code, report, story} = await stress(only ? ['--scenario', only.join(), '--vary', REPLICAS] : [], flags);
      expect(code, story).toBe(0);
      const passed = report.scenarios.filter(({verdict}) => verdict === 'pass').map(({name}) => name);
      const all = report.scenarios.map(({name}) => name).filter((name) => name !== 'upgrade');
      expect(passed).toEqual(expect.arrayContaining(only ?? all));
    });
  }

  for (const {flaw, scenario, vary = REPLICAS, finding, ...expected} of FLAWED) {
    it(`reports ${flaw} as ${finding.rule}`, async () => {
      const flags = ['--scenario', scenario, '--vary', vary, '--no-shrink', '--timeout', '20s'];
      const {code, report, story} = await stress(flags, `--flaw=${flaw}`);
      const said = report.findings
        .filter(({rule, object}) => rule === finding.rule && object.kind === finding.kind)
        .map(({message, details = [], steps = [], advice}) => [message, ...details, ...steps, advice].join('\n'));
      expect(said, story).toContainEqual(expect.stringMatching(finding.says));
      expect(code, story).toBe(expected.code);
    });
  }
});
