import {join} from 'node:path';
import {MIN_QUIET_MS} from '../history/settings.js';
import type {Verdict} from '../judge/report.js';
import type {StressOptions} from '../stress/options.js';
import {runStress} from '../stress/stress.js';
import {sampleWidget, widgetCrd} from './manifests.js';

const RUNS: Array<{mode: string; story: string; expected: Verdict}> = [
  {mode: 'correct', story: 'A correct controller: it keeps a ConfigMap in step with each Widget.', expected: 'pass'},
  {
    mode: 'flawed',
    story: 'The same controller with one flaw: it drops an update that comes while it is busy.',
    expected: 'fail',
  },
];

/** The example controller takes well under a second, so a failure needn't wait the usual 30s. */
const TIMEOUT_MS = 10_000;

/** Gives the exit code: 0 only if both verdicts are the ones that they should be. */
export async function runDemo(sandbox: StressOptions['sandbox'], signal: AbortSignal): Promise<number> {
  const print = (text: string): boolean => process.stdout.write(`${text}\n`);
  const outcomes: Array<{mode: string; verdict?: Verdict; expected: Verdict}> = [];
  for (const [index, {mode, story, expected}] of RUNS.entries()) {
    print(`${index === 0 ? '' : '\n'}[${index + 1}/${RUNS.length}] ${story}`);
    const report = await runStress({
      targets: [{target: [], manifests: [widgetCrd, sampleWidget], with: [], vary: ['spec.size=3,5']}],
      shrinkMs: 10_000,
      scenarios: ['burst', 'flip', 'metadata'],
      seed: 1,
      sameNamespace: false,
      dryRun: false,
      yes: true,
      sandbox,
      connect: {},
      controllerCommand: [process.execPath, join(import.meta.dirname, 'demo-controller.js'), mode],
      auditLogs: [],
      logs: [],
      settings: {timeoutMs: TIMEOUT_MS, quietMs: MIN_QUIET_MS},
      output: 'text',
      signal,
    });
    if (signal.aborted) return 3;
    outcomes.push({mode, verdict: report?.verdict, expected});
  }
  print('');
  for (const {mode, verdict, expected} of outcomes) {
    print(
      `The ${mode} controller: ${verdict}, ${verdict === expected ? 'as it should' : `but it should ${expected}`}.`,
    );
  }
  return outcomes.every(({verdict, expected}) => verdict === expected) ? 0 : 1;
}
