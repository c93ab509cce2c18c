import {execFile} from 'node:child_process';
import {createHash} from 'node:crypto';
import {existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {afterAll, beforeAll, it} from 'vitest';
import {complaints, withReport} from '../run/stress/run-stress.js';
import {kubectl} from '../support/control-plane.js';
import {readJsonLines} from '../run/watch/start-watch.js';

const run = promisify(execFile);
const cwd = join(import.meta.dirname, 'kopf');
const requirements = join(cwd, 'requirements.txt');
const pins = createHash('sha256').update(readFileSync(requirements)).digest('hex').slice(0, 12);
const venv = join(import.meta.dirname, '../../node_modules/.cache', `kopf-${pins}`);
const tool = (name: string) => join(venv, 'bin', name);

const folder = mkdtempSync(join(tmpdir(), 'kopf-'));
afterAll(() => rmSync(folder, {recursive: true}));

beforeAll(async () => {
  // Written last, so that an install which was cut short is made again.
  const installed = join(venv, 'installed');
  if (existsSync(installed) && existsSync(tool('python'))) return;
  await run('python3', ['-m', 'venv', '--clear', venv]);
  await run(tool('pip'), ['install', '--quiet', '--requirement', requirements]);
  writeFileSync(installed, '');
});

const operator = (mode: string) => [tool('kopf'), 'run', '--standalone', '--all-namespaces', `${mode}.py`];

async function stress(flags: string[], command: string[]) {
  const args = ['-f', 'crd.yaml', '-f', 'sample.yaml', '--sandbox', '-ojson', ...flags, '--', ...command];
  return withReport(await kubectl(['reconcile-stress', ...args], {cwd, env: {PYTHONDONTWRITEBYTECODE: '1'}}));
}

it.for(['check', 'format --check'])('satisfies ruff %s', async (command, {expect}) => {
  await expect(run(tool('ruff'), [...command.split(' '), '--no-cache'], {cwd})).resolves.toBeDefined();
});

it.concurrent('passes the correct operator on every scenario, with no --vary', async ({expect}) => {
  const {code, report} = await stress([], operator('correct'));
  expect(complaints(report)).toEqual([]);
  expect(report.scenarios.filter(({verdict}) => verdict !== 'pass')).toMatchObject([
    {name: 'recover', verdict: 'skipped', reason: expect.stringContaining('no Pod')},
    {name: 'stale', verdict: 'skipped', reason: expect.stringContaining('consistent reads')},
    {name: 'upgrade', verdict: 'skipped'},
  ]);
  expect(report.scenarios.map(({name}) => name)).toEqual(
    expect.arrayContaining(['flip', 'remove', 'drift', 'offline', 'missed', 'conflict', 'crash']),
  );
  expect(code).toBe(0);
});

it.concurrent('shows that an operator with only a create handler keeps the first spec', async ({expect}) => {
  const {code, report} = await stress(['--scenario=flip', '--no-shrink', '--timeout=10s'], operator('create_only'));
  // Its labels are as stale as its text. They make one finding, and the seed decides which is told first.
  expect(complaints(report)).toContainEqual(
    expect.stringMatching(/^path-dependent ConfigMap \(flip\): (?=.*a fresh Greeting)[^]*data\.text/),
  );
  expect(code).toBe(1);
});

it.concurrent("counts each 409 in kopf's log once, though its traceback repeats it", async ({expect}) => {
  const [log, recording] = [join(folder, 'operator.log'), join(folder, 'run.jsonl')];
  writeFileSync(log, '');
  const logging = ['sh', '-c', 'exec "$@" 2>>"$0"', log, ...operator('correct')];
  const {report} = await stress(['--scenario=conflict', '--logs', log, '--record', recording], logging);
  expect(complaints(report)).toEqual([]);

  // The Python client prints each reply's headers, so the Audit-Id tells which of the tap's requests were logged.
  const ids = [...readFileSync(log, 'utf8').matchAll(/'Audit-Id': '([\w-]+)'/g)].map(([, id]) => id);
  expect(ids.length).toBeGreaterThan(new Set(ids).size);
  const rejected = readJsonLines(recording).filter(({type, code}) => type === 'write' && code === 409);
  const logged = rejected.filter(({source, id}) => source === 'tap' && ids.includes(id));
  const read = rejected.filter(({source}) => source === 'logs');
  const told = (writes: typeof read) => writes.map(({namespace, rejection}) => `${namespace} ${rejection.message}`);
  expect(told(read).sort()).toEqual(told(logged).sort());

  const count = (reason: string) => logged.filter(({rejection}) => rejection.reason === reason).length;
  const counts = {conflicts: count('Conflict'), alreadyExists: count('AlreadyExists')};
  expect(Math.min(...Object.values(counts))).toBeGreaterThan(0);
  expect(withReport(await kubectl(['reconcile-check', log, '-ojson'])).report.counts).toMatchObject(counts);
});
