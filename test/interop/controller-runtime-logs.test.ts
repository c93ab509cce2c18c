import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {closeSync, openSync, readFileSync} from 'node:fs';
import {join} from 'node:path';
import {beforeAll, expect, it, onTestFinished} from 'vitest';
import {withReport} from '../run/stress/run-stress.js';
import {kubectl, until, useControlPlane} from '../support/control-plane.js';
import {folder, useGoOperator} from './go-operator.js';

const {binary, scratch} = useGoOperator();
const plane = useControlPlane();

async function run(command: string) {
  const {code, stderr} = await plane.kubectl(command.split(' '), {cwd: folder});
  expect(code, stderr).toBe(0);
}

beforeAll(async () => {
  await run('apply -f config/crd/bases');
  await run('wait --for=condition=Established crd/sites.web.example.com');
});

/** A failed reconcile is logged twice, under one reconcileID. */
function failuresIn(file: string, phrase: string) {
  const lines = readFileSync(file, 'utf8').split('\n');
  const ids = lines.filter((line) => line.includes(phrase)).map((line) => /"reconcileID": ?"(.+?)"/.exec(line)![1]);
  return {lines: ids.length, reconciles: new Set(ids).size};
}

it.each(['json', 'console'])("counts each 409 in zap's %s log once", async (encoder) => {
  const namespace = await plane.namespace();
  const log = join(scratch, `${encoder}.log`);
  const output = openSync(log, 'a');
  await run(`apply -n ${namespace} -k config/samples`);

  // Not behind the tap, so that the log is the only source of 409s.
  const watch = plane.spawnKubectl(['reconcile-watch', 'sites', '-n', namespace, '--logs', log, '-ojsonl']);
  await watch.waitFor(/Watching /);
  const flags = [`--kubeconfig=${plane.kubeconfig}`, `--namespace=${namespace}`, `--zap-encoder=${encoder}`];
  const operator = spawn(binary, flags, {stdio: ['ignore', output, output]});
  closeSync(output);
  onTestFinished(() => void operator.kill('SIGKILL'));
  const exited = once(operator, 'exit');

  const site = `/apis/web.example.com/v1/namespaces/${namespace}/sites/site-sample`;
  let port = 8000;
  await until(async () => {
    for (let patches = 0; patches < 5; patches++) {
      await plane.cluster.request('PATCH', site, {body: {spec: {port: ++port}}});
    }
    return failuresIn(log, 'has been modified').reconciles >= 5;
  });
  await run(`wait -n ${namespace} --for=condition=Ready site/site-sample`);
  operator.kill();
  await exited;
  watch.signal('SIGINT');
  const watched = JSON.parse((await watch.done).stdout.trim().split('\n').at(-1)!);

  const stale = failuresIn(log, 'has been modified');
  expect(stale.lines).toBe(2 * stale.reconciles);
  const counts = {conflicts: stale.reconciles, alreadyExists: failuresIn(log, 'already exists').reconciles};
  expect(watched.counts).toMatchObject(counts);

  expect(readFileSync(log, 'utf8')).toContain('.reconcileHandler');
  const {report, stdout, stderr} = withReport(await kubectl(['reconcile-check', log, '-ojson']));
  expect(report.counts).toMatchObject(counts);
  expect(stdout + stderr).not.toMatch(/unreadable|no known log format/);
});
