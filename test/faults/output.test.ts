import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {expect, test} from 'vitest';
import {parse} from 'yaml';
import {relayTo} from '../kube/relay.js';
import {CI_COMMANDS, obeyedLines} from '../support/ci-runner.js';
import {useControlPlane, type KubectlResult} from '../support/control-plane.js';
import {jsonLines} from '../run/watch/start-watch.js';
import {newWorkspace} from './stress-workspace.js';

const plane = useControlPlane();

/** The text must be there, and as text. */
function expectOnlyText({stdout, stderr}: KubectlResult) {
  expect(obeyedLines(`${stdout}\n${stderr}`)).toEqual([]);
  expect(stdout + stderr).toContain('error::a');
}

test("a field's value is no CI command in watch or check, and JSON gives it back", async () => {
  const {namespace, folder} = await newWorkspace(plane);
  const [path, recording] = [`/api/v1/namespaces/${namespace}/configmaps`, join(folder, 'run.jsonl')];
  await plane.cluster.request('POST', path, {body: {metadata: {name: 'app'}, data: {a: '', b: ''}}});
  const watch = ['reconcile-watch', 'configmap/app', '-n', namespace];
  const runs = [[], ['-ojsonl', '--record', recording]].map((flags) => plane.spawnKubectl([...watch, ...flags]));
  await Promise.all(runs.map((run) => run.waitFor(/Watching/)));
  await plane.cluster.request('PATCH', `${path}/app`, {body: {data: {a: CI_COMMANDS, b: '##vso[a.b]'}}});
  await Promise.all(runs.map((run) => run.waitFor(/data\.b/)));
  for (const run of runs) run.signal('SIGINT');
  const [text, jsonl] = await Promise.all(runs.map(({done}) => done));
  const checked = await plane.kubectl(['reconcile-check', recording, '-ojsonl']);

  [text!, jsonl!, checked].forEach(expectOnlyText);
  expect(text!.stdout).toContain('data.b: "" → "##vso\\u005ba.b]"');
  for (const {stdout} of [jsonl!, checked]) {
    expect(jsonLines(stdout).flatMap(({diff = []}) => diff)).toContainEqual(
      expect.objectContaining({path: 'data.a', after: CI_COMMANDS}),
    );
  }
  expect(obeyedLines(readFileSync(recording, 'utf8'))).toEqual([]);
});

test.concurrent.for([
  ['watch', 'text'],
  ['watch', 'json'],
  ['stress', 'text'],
  ['stress', 'jsonl'],
])("a controller's output is no CI command in %s -o %s", async ([command, output]) => {
  const workspace = await newWorkspace(plane);
  await workspace.installCrd();
  const subject = command === 'watch' ? ['configmaps'] : ['-f', workspace.sample, '--vary=spec.size=3,5', '--yes'];
  const controller = ['sh', '-c', 'printf "%s\\n" "$TEXT"; printf "%s\\n" "$TEXT" >&2; exit 1'];
  const args = [`reconcile-${command}`, ...subject, '-n', workspace.namespace, '-o', output!, '--', ...controller];
  expectOnlyText(await plane.kubectl(args, {env: {TEXT: CI_COMMANDS}}));
});

test("nor is a value in a plan, in a saved configuration or in the server's refusal", async () => {
  const workspace = await newWorkspace(plane);
  await workspace.installCrd();
  const value = JSON.stringify('::error::a\n::error::b ##[error]c ##vso[task.complete]');
  const stress = (...flags: string[]) =>
    plane.kubectl(['reconcile-stress', '-f', workspace.sample, '-n', workspace.namespace, '--dry-run', ...flags]);
  const vary = `--vary=spec.note=a,${value}`;
  const results = await Promise.all([
    stress(vary),
    stress(vary, '-ojson'),
    stress(vary, '--save-config=-'),
    stress(`--vary=metadata.labels.a=a,${value}`),
  ]);
  expect(
    results.map(({code}) => code),
    results[0].stderr,
  ).toEqual([0, 0, 0, 2]);
  results.forEach(expectOnlyText);
  const [, json, saved, refused] = results;
  for (const data of [JSON.parse(json.stdout), parse(saved.stdout)])
    expect(JSON.stringify(data)).toContain('##vso[task');
  expect(refused.stderr).toContain('Invalid value');
});

async function loseServer(afterMs: number) {
  const workspace = await newWorkspace(plane);
  await workspace.installCrd();
  await workspace.runController('correct');
  const relay = await relayTo(plane.cluster.server);
  const run = plane.spawnKubectl([
    ...['reconcile-stress', '-f', workspace.sample, '-n', workspace.namespace, '--server', relay.server, '--yes'],
    ...'--vary spec.size=3,5,7 --vary spec.color=red,blue --quiet-period 1s --seed 1'.split(' '),
  ]);
  await run.waitFor(/Trials: /);
  await sleep(afterMs);
  relay.cut();
  return run.done;
}

test('a server lost while probe objects are being created still gives a report', async () => {
  const {code, stdout, stderr} = await loseServer(1200);
  expect(code, stderr).toBe(3);
  expect(stdout).toMatch(/^INCONCLUSIVE/m);
});

test('a lost API server is told once for all trials, and once for what they left', async () => {
  const {code, stdout, stderr} = await loseServer(0);
  expect(code).toBe(3);
  expect(stdout.replace(/\s+/g, ' ').match(/could not go on: Cannot reach/g), stdout).toHaveLength(1);
  expect(stderr.match(/^.*Cannot reach/gm)).toEqual([expect.stringMatching(/^ {2}Trial .* and \d\d more: /)]);
});
