import {execFile} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {createServer, type AddressInfo} from 'node:net';
import {tmpdir} from 'node:os';
import {delimiter, join} from 'node:path';
import {promisify} from 'node:util';
import {afterAll, beforeAll, it} from 'vitest';
import {complaints, withReport} from '../run/stress/run-stress.js';
import {kubectl} from '../support/control-plane.js';
import {readJsonLines} from '../run/watch/start-watch.js';

const cwd = join(import.meta.dirname, 'fabric8');
const folder = mkdtempSync(join(tmpdir(), 'fabric8-'));

beforeAll(() => promisify(execFile)('mvn', ['--batch-mode', '--quiet', 'compile'], {cwd}));
afterAll(() => rmSync(folder, {recursive: true}));

async function stress(mode: 'correct' | 'flawed', flags: string[], env?: NodeJS.ProcessEnv) {
  const classpath = ['target/classes', readFileSync(join(cwd, 'target/classpath'), 'utf8')].join(delimiter);
  // fabric8 falls back to an HTTP watch only where an upgrade is refused, and says so at this level.
  const log = join(folder, `${mode}.log`);
  const logging = [`logFile=${log}`, 'log.io.fabric8.kubernetes.client.dsl.internal=debug'];
  const java = ['java', '-XX:TieredStopAtLevel=1', ...logging.map((option) => `-Dorg.slf4j.simpleLogger.${option}`)];
  const recording = join(folder, `${mode}.jsonl`);
  const args = ['-f', 'crd.yaml', '-f', 'sample.yaml', '--sandbox', '-ojson', '--seed=1', '--record', recording];
  const command = [...java, '-cp', classpath, 'example.BannerController', mode];
  const result = withReport(await kubectl(['reconcile-stress', ...args, ...flags, '--', ...command], {cwd, env}));
  const struck = readJsonLines(recording).filter(({type, effects}) => type === 'fault' && effects > 0);
  return {...result, struck: new Set(struck.map(({fault}) => fault)), log: readFileSync(log, 'utf8')};
}

it.concurrent('passes the correct controller, whatever KUBERNETES_MASTER says', async ({expect, onTestFinished}) => {
  let strays = 0;
  const elsewhere = createServer((socket) => {
    strays++;
    socket.destroy();
  }).listen(0, '127.0.0.1');
  await once(elsewhere, 'listening');
  onTestFinished(() => void elsewhere.close());
  const KUBERNETES_MASTER = `https://127.0.0.1:${(elsewhere.address() as AddressInfo).port}`;

  const {code, report, struck, log} = await stress('correct', ['--scenario=lag,missed'], {KUBERNETES_MASTER});
  expect(complaints(report)).toEqual([]);
  expect(report.scenarios).toMatchObject([{verdict: 'pass'}, {verdict: 'pass'}]);
  expect(struck).toEqual(new Set(['lag', 'hide']));
  expect(log).toMatch(/WebSocket successfully opened/);
  expect(log).not.toMatch(/WatchHTTPManager/);
  expect({code, strays}).toEqual({code: 0, strays: 0});
});

it.concurrent('catches the controller that must see every update, and only by hiding one', async ({expect}) => {
  const {code, report, struck} = await stress('flawed', ['--scenario=flip,missed', '--no-shrink', '--timeout=10s']);
  expect(struck).toEqual(new Set(['hide']));
  expect(complaints(report)).toEqual([expect.stringMatching(/^not-converged Banner \(missed\)/)]);
  expect(code).toBe(1);
});
