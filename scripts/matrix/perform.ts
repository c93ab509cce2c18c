import {execFileSync} from 'node:child_process';
import {mkdirSync, rmSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import type {Report, Severity} from '../../src/model/report.js';
import {root, runProgram} from '../../test/catalogue/run-program.js';
import {FOLDER, type Result} from './results.js';
import type {Run} from './runs.js';

const LONGEST_RUN_MS = 20 * 60_000;

export async function perform(run: Run, kubectl: string, interrupted: AbortSignal): Promise<Result> {
  const folder = join(FOLDER, run.id.replaceAll('/', '-'));
  const files = {
    report: join(folder, 'report.json'),
    recording: join(folder, 'recording.jsonl'),
    log: join(folder, 'stderr.log'),
  };
  rmSync(join(root, folder), {recursive: true, force: true});
  mkdirSync(join(root, folder), {recursive: true});
  const commit = execFileSync('git', ['describe', '--always', '--dirty'], {cwd: root, encoding: 'utf8'}).trim();
  const args = await run.args(['--record', files.recording]);

  const ended = new AbortController();
  const deadline = setTimeout(() => ended.abort(), LONGEST_RUN_MS);
  const startedAt = Date.now();
  try {
    const {code, stdout, stderr} = await runProgram(
      kubectl,
      [kubectl, ...args],
      AbortSignal.any([interrupted, ended.signal]),
    );
    writeFileSync(join(root, files.report), stdout);
    writeFileSync(join(root, files.log), stderr);
    const report = code !== null && code !== 2 && stdout.startsWith('{') ? (JSON.parse(stdout) as Report) : undefined;
    const found = (wanted: Severity) => [
      ...new Set(
        report?.findings.filter(({severity}) => severity === wanted).map(({rule, object}) => `${rule} ${object.kind}`),
      ),
    ];
    const rules = {errors: found('error'), warnings: found('warning')};
    const verdict = report?.verdict ?? 'error';
    const {rule = '', severity = 'warning'} = run.expected ?? {};
    const isFound = !run.expected || found(severity).some((each) => `${each} `.startsWith(`${rule} `));
    const asExpected = isFound && verdict === (severity === 'error' ? 'fail' : 'pass');
    const seconds = Math.round((Date.now() - startedAt) / 1000);
    return {id: run.id, commit, verdict, asExpected, rules, seconds, ...files};
  } finally {
    clearTimeout(deadline);
  }
}
