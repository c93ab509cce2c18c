import type {Severity} from '../../src/model/report.js';
import {BUILT_IN, builtInArgs, CURRENT, ENDPOINTS, OLD} from '../../test/catalogue/built-in.js';
import {catalogueArgs, CORRECT, FLAWED} from '../../test/catalogue/catalogue.js';

export interface Run {
  /** `GROUP/NAME/SEED`, with `/busy` after it for a run under load. */
  id: string;
  group: string;
  busy: boolean;
  /** What it must find: a rule, or `RULE KIND`. Unless that is an error, it must pass. */
  expected?: {rule: string; severity: Severity};
  args(flags: string[]): Promise<string[]>;
}

const TEN_SEEDS = [1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const LAG = ['--scenario', 'lag', '--no-shrink', '--timeout', '15s'];

function run(group: string, name: string, seed: number, busy: boolean, args: Run['args']): Run {
  const id = `${group}/${name}/${seed}${busy ? '/busy' : ''}`;
  return {id, group, busy, args: (flags) => args(['--seed', String(seed), ...flags])};
}

const builtIn = (entry, seed: number, busy: boolean) =>
  run('builtin', entry.name, seed, busy, (flags) => builtInArgs(entry, CURRENT, flags));
const correct = (entry, seed: number, busy: boolean) =>
  run('correct', entry.name, seed, busy, (flags) => catalogueArgs(entry, flags));
const endpoints = (group: string, version: string, seed: number, busy: boolean) =>
  run(group, version, seed, busy, (flags) => builtInArgs(ENDPOINTS, version, [...LAG, ...flags]));

export const RUNS: Run[] = [
  ...BUILT_IN.map((entry, index) => ({
    ...builtIn(entry, 11 + index, false),
    // It stays stuck once a bad template is reverted: kubernetes/kubernetes#67250.
    ...(entry.name === 'statefulset' && {expected: {rule: 'not-converged StatefulSet', severity: 'error' as const}}),
  })),
  ...BUILT_IN.slice(0, 2).map((entry, index) => builtIn(entry, 21 + index, true)),
  ...TEN_SEEDS.map((seed) => ({
    ...endpoints('endpoints-old', OLD, seed, false),
    expected: {rule: 'path-dependent Endpoints', severity: 'error' as const},
  })),
  ...TEN_SEEDS.map((seed) => endpoints('endpoints-new', CURRENT, seed, seed > 3)),
  ...CORRECT.map((entry, index) => correct(entry, 31 + index, index < 2)),
  // With no --vary.
  run('derived-correct', 'deployment', 50, false, (flags) => builtInArgs({...BUILT_IN[0]!, vary: []}, CURRENT, flags)),
  ...CORRECT.map((entry, index) =>
    run('derived-correct', entry.name, 51 + index, false, (flags) => catalogueArgs({...entry, vary: []}, flags)),
  ),
  ...FLAWED.map(({scenario, rule, severity, ...entry}, index) => {
    const quick = ['--scenario', scenario, '--no-shrink', '--timeout', '10s'];
    const args: Run['args'] = (flags) => catalogueArgs({...entry, vary: []}, [...quick, ...flags]);
    return {...run('derived-flawed', entry.name, 71 + index, false, args), expected: {rule, severity}};
  }),
];
