import {describe, expect, it} from 'vitest';
import type {Report} from '../../src/model/report.js';
import {builtInArgs, CURRENT, ENDPOINTS, OLD} from './built-in.js';
import {catalogueArgs, CORRECT, FLAWED, planOf} from './catalogue.js';
import {runProgram} from './run-program.js';

const KUBECTL = process.env.TEST_KUBECTL!;
const SEED = ['--seed', '1'];

/** `story` is for the message of a failed assertion. */
async function run(command: string[], signal: AbortSignal) {
  const {code, stdout, stderr} = await runProgram(KUBECTL, command, signal);
  if (code === 2 || !stdout.startsWith('{')) throw new Error(`No report, and exit code ${code}:\n${stderr}`);
  const report = JSON.parse(stdout) as Report;
  const story = [
    `${report.verdict}, from ${command.join(' ')}`,
    ...report.findings.map(
      ({severity, rule, object, scenarios, message}) =>
        `${severity} ${rule} on ${object.kind} ${object.name} (${scenarios?.join()}): ${message}`,
    ),
    ...report.reasons,
    ...report.scenarios.flatMap(({name, verdict, reason}) => (reason ? [`${name} ${verdict}: ${reason}`] : [])),
    '',
  ].join('\n');
  return {code, report, story, errors: report.findings.filter(({severity}) => severity === 'error')};
}

const kubectl = (args: string[], signal: AbortSignal) => run([KUBECTL, ...args], signal);

describe.concurrent('the catalogue', () => {
  // The longest runs go first, so that the short ones fill the gaps.
  for (const entry of CORRECT) {
    it(`passes ${entry.name}`, async ({signal}) => {
      const {code, report, errors, story} = await kubectl(await catalogueArgs(entry, SEED), signal);
      expect({code, verdict: report.verdict, errors}, story).toEqual({code: 0, verdict: 'pass', errors: []});
    });
  }

  it('replays a shrunk failure with the command that it printed', async ({signal}) => {
    const entry = FLAWED.find(({name}) => name === 'keeps-removed-field')!;
    const flags = [...SEED, '--scenario', entry.scenario, '--timeout', '10s'];
    const first = await kubectl(await catalogueArgs(entry, flags), signal);
    const finding = first.errors.find(({rule}) => rule === entry.rule);
    expect(finding?.replay, first.story).toMatch(/^kubectl reconcile-stress /);
    const {rule, object, path, actual, replay, reproduced} = finding!;
    expect(reproduced?.failed, first.story).toBeGreaterThan(0);

    // Exactly as printed, so its report is text.
    const {code, stdout, stderr} = await runProgram(KUBECTL, ['sh', '-c', `exec ${replay}`], signal);
    expect(stdout, stderr).toContain(`${rule}  ${object.kind} ${object.name}`);
    expect(stdout).toContain(`${path} is ${JSON.stringify(actual)}`);
    expect(code, stdout).toBe(1);
  });

  it(`finds the stale Endpoints of Kubernetes ${OLD}`, async ({signal}) => {
    const flags = [...SEED, '--scenario', 'lag', '--no-shrink', '--timeout', '15s'];
    const {code, errors, story} = await kubectl(await builtInArgs(ENDPOINTS, OLD, flags), signal);
    const found = errors.map(({rule, object}) => `${rule} ${object.kind}`);
    expect(found, story).toContain('path-dependent Endpoints');
    expect(code, story).toBe(1);
  });

  it(`passes the Endpoints of Kubernetes ${CURRENT}`, async ({signal}) => {
    const args = await builtInArgs(ENDPOINTS, CURRENT, [...SEED, '--scenario', 'lag']);
    const {code, report, errors, story} = await kubectl(args, signal);
    expect({code, verdict: report.verdict, errors}, story).toEqual({code: 0, verdict: 'pass', errors: []});
  });

  it('replays the stale Endpoints from their plan, which the fixed controller passes', async ({signal}) => {
    const flags = ['--plan', 'docs/examples/endpoints-plan.yaml'];
    const old = await kubectl(await builtInArgs(ENDPOINTS, OLD, [...flags, '--timeout', '15s']), signal);
    expect(
      old.errors.map(({rule, object}) => `${rule} ${object.kind}`),
      old.story,
    ).toEqual(['path-dependent Endpoints']);
    expect(old.report.scenarios, old.story).toMatchObject([{name: 'lag', trials: 1, verdict: 'fail'}]);
    const fixed = await kubectl(await builtInArgs(ENDPOINTS, CURRENT, flags), signal);
    expect(fixed.code, fixed.story).toBe(0);
  });

  const groupOf = ({corrected = 'correct', sample}: (typeof FLAWED)[0]) => `${corrected} with ${sample[1]}`;
  for (const group of new Set(FLAWED.map(groupOf))) {
    it(`passes the flawed controllers' plans on ${group}`, async ({signal}) => {
      const entries = FLAWED.filter((entry) => groupOf(entry) === group);
      const {corrected = 'correct', sample} = entries[0]!;
      const flags = entries.flatMap((entry) => ['--plan', planOf(entry)]);
      const {code, report, story} = await kubectl(
        await catalogueArgs({name: corrected, sample, vary: []}, flags),
        signal,
      );
      expect({code, findings: report.findings}, story).toEqual({code: 0, findings: []});
      expect(
        report.scenarios.reduce((sum, {trials}) => sum + trials, 0),
        story,
      ).toBe(entries.length);
    });
  }

  for (const entry of FLAWED) {
    const {name, scenario, rule, severity, also = [], sometimes = []} = entry;
    // A run that must converge gets time to, on a busy machine. The rest wait the timeout out.
    const timeout = ['--timeout', severity === 'error' || scenario === 'drift' ? '10s' : '60s'];
    const foundIn = ({findings}: Report) => {
      const found = findings.map((finding) => `${finding.severity} ${finding.rule}`);
      return new Set(found.filter((each) => !sometimes.includes(each)));
    };

    it(`replays ${name}'s ${rule} from its plan for ${scenario}`, async ({signal}) => {
      const flags = ['--plan', planOf(entry), ...timeout];
      const {code, report, story} = await kubectl(await catalogueArgs({...entry, vary: []}, flags), signal);
      expect(
        [...foundIn(report)].filter((each) => !also.includes(each)),
        story,
      ).toEqual([`${severity} ${rule}`]);
      // A flaw that shows in a fresh object ends the run before its trial.
      expect(
        report.scenarios.map(({trials}) => trials),
        story,
      ).toBeOneOf([[0], [1]]);
      expect(code, story).toBe(severity === 'error' ? 1 : 0);
    });

    it(`reports ${name} as ${rule} in ${scenario}`, async ({signal}) => {
      const flags = [...SEED, '--scenario', scenario, '--no-shrink', ...timeout];
      const {code, report, story} = await kubectl(await catalogueArgs(entry, flags), signal);
      expect(foundIn(report), story).toEqual(new Set([`${severity} ${rule}`, ...also]));
      expect(
        report.findings.filter(({plan}) => !plan),
        story,
      ).toEqual([]);
      expect(code, story).toBe(severity === 'error' ? 1 : 0);
    });
  }
});
