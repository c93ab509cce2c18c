import {join} from 'node:path';
import type {sandboxOptions} from '../../library/options/declarations.js';
import type {Values} from '../../library/options/option.js';
import {stress} from '../../library/stress.js';
import type {Verdict} from '../../model/report.js';
import {sampleWidget, widgetCrd} from '../../demo/manifests.js';
import {terminalHost} from '../terminal/terminal-host.js';

const RUNS: Array<{mode: string; story: string; expected: Verdict}> = [
  {mode: 'correct', story: 'A correct controller: it keeps a ConfigMap in step with each Widget.', expected: 'pass'},
  {
    mode: 'flawed',
    story: 'The same controller with one flaw: it drops an update that comes while it is busy.',
    expected: 'fail',
  },
];

/** The example controller takes well under a second, so a failure needn't wait the usual 30s. */
const TIMEOUT = '10s';

const TARGET = {
  ...{target: [], files: [], kustomize: [], helm: [], values: [], with: []},
  objects: [widgetCrd, sampleWidget],
  vary: ['spec.size=3,5'],
};

/** Gives the exit code: 0 only if both verdicts are the ones that they should be. */
export async function runDemo(sandbox: Values<typeof sandboxOptions>): Promise<number> {
  const print = (text: string): boolean => process.stdout.write(`${text}\n`);
  const outcomes: Array<{mode: string; verdict?: Verdict; expected: Verdict}> = [];
  for (const [index, {mode, story, expected}] of RUNS.entries()) {
    print(`${index === 0 ? '' : '\n'}[${index + 1}/${RUNS.length}] ${story}`);
    const host = {...terminalHost(), confirm: () => Promise.resolve()};
    const command = [process.execPath, join(import.meta.dirname, 'demo-controller.js'), mode];
    const trials = {scenario: ['burst', 'flip', 'metadata'], seed: 1, timeout: TIMEOUT, shrinkTime: '10s'};
    const report = await stress([TARGET], {...sandbox, sandbox: true, command, ...trials}, host);
    if (host.signal.aborted) return 3;
    outcomes.push({mode, verdict: 'verdict' in report ? report.verdict : undefined, expected});
  }
  print('');
  for (const {mode, verdict, expected} of outcomes) {
    print(
      `The ${mode} controller: ${verdict}, ${verdict === expected ? 'as it should' : `but it should ${expected}`}.`,
    );
  }
  return outcomes.every(({verdict, expected}) => verdict === expected) ? 0 : 1;
}
