import {randomBytes} from 'node:crypto';
import {mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import pMap from 'p-map';
import {afterAll, beforeAll, expect, test} from 'vitest';
import type {Report} from '../../src/model/report.js';
import {useControlPlane, type KubectlResult} from '../support/control-plane.js';
import {controllerCommand, manifest} from '../support/controllers.js';
import {stdoutOf} from '../support/stdout-of.js';

const scratch = mkdtempSync(join(tmpdir(), 'secrets-'));
afterAll(() => rmSync(scratch, {recursive: true, force: true}));

function saved(name: string, content: unknown) {
  writeFileSync(join(scratch, name), typeof content === 'string' ? content : JSON.stringify(content));
  return join(scratch, name);
}

const rules = [{level: 'RequestResponse', resources: [{resources: ['secrets', 'configmaps']}]}];
const policy = saved('policy', {apiVersion: 'audit.k8s.io/v1', kind: 'Policy', rules});
const plane = useControlPlane({
  controllers: 'namespace,garbagecollector,serviceaccount',
  apiServerFlags: {'audit-policy-file': policy},
});

/** Each text that must not get out, by where it was put. */
const planted = new Map<string, string>();

/** A short one is too short to be searched for as a copy, so only its place can have it hidden. */
function plant(place: string, length: 'short' | 'long' = 'short') {
  planted.set(place, `v${randomBytes(length === 'short' ? 5 : 16).toString('hex')}`);
  return planted.get(place)!;
}

function plantTokenOf(kubeconfig: string) {
  planted.set(`the token in ${kubeconfig}`, JSON.parse(readFileSync(kubeconfig, 'utf8')).users[0].user.token);
}

/** Its start, plain and as it looks within base64 at each of the three offsets. */
function spellingsOf(value: string) {
  const start = value.slice(0, 14);
  return [start, ...[0, 1, 2].map((skip) => btoa(start.slice(skip, skip + 9)))];
}

function expectNoLeak(outputs: Record<string, string>) {
  const leaks = Object.entries(outputs).flatMap(([output, text]) =>
    [...planted].flatMap(([place, value]) => {
      const at = Math.max(...spellingsOf(value).map((spelling) => text.indexOf(spelling)));
      return at === -1 ? [] : `${place} is in ${output}: ${text.slice(Math.max(0, at - 80), at + 40)}`;
    }),
  );
  expect(leaks).toEqual([]);
}

/** Flags that ask for every kind of file, and a way to read all that a command gave. */
function everyOutput() {
  const folder = mkdtempSync(join(scratch, 'out-'));
  const recording = join(folder, 'run.jsonl');
  const reports = ['json', 'xml', 'md', 'html'].map((extension) => `--report=${folder}/report.${extension}`);
  const read = (name: string) => readFileSync(join(folder, name), 'utf8');
  return {
    flags: [`--record=${recording}`, ...reports],
    recording,
    report: () => JSON.parse(read('report.json')) as Report,
    with: ({stdout, stderr}: KubectlResult): Record<string, string> => ({
      stdout,
      stderr,
      ...Object.fromEntries(readdirSync(folder).map((name) => [name, read(name)])),
    }),
  };
}

const secret = (fields: object) => ({apiVersion: 'v1', kind: 'Secret', metadata: {name: 'login'}, ...fields});
const widget = {
  apiVersion: 'example.com/v1',
  kind: 'Widget',
  metadata: {name: 'sample'},
  spec: {size: 3, color: 'blue', secretName: 'login'},
};
const rulesOf = ({findings}: Report) => [...new Set(findings.map(({rule}) => rule))].sort();

beforeAll(async () => {
  plantTokenOf(plane.kubeconfig);
  await stdoutOf(plane.kubectl(['apply', '-f', manifest('crd.yaml')]));
  await stdoutOf(plane.kubectl(['wait', '--for=condition=Established', '-f', manifest('crd.yaml')]));
});

test('watch and check show no value, however it is written', async () => {
  const namespace = await plane.namespace();
  const tap = join(scratch, 'tap');
  const run = (line: string, input?: object, KUBECONFIG = plane.kubeconfig) =>
    plane.kubectl(['-n', namespace, ...line.split(' ')], {input: JSON.stringify(input), env: {KUBECONFIG}});
  const password = plant('a value that the controller copies', 'long');
  const applied = {stringData: {password, a: plant('stringData')}, data: {b: btoa(plant('data'))}};
  await stdoutOf(run('apply -f -', secret(applied)));

  const files = everyOutput();
  const watch = [
    'reconcile-watch',
    'widgets',
    '--with=secrets',
    `-n${namespace}`,
    '--audit-log',
    plane.sandbox.auditLog,
  ];
  const controller = [
    'sh',
    '-c',
    'cp "$KUBECONFIG" "$0"; exec "$@"',
    tap,
    ...(await controllerCommand('spills-secret')),
  ];
  const jsonl = plane.spawnKubectl([...watch, '-ojsonl', ...files.flags, '--', ...controller]);
  const text = plane.spawnKubectl(watch);
  await Promise.all([jsonl.waitFor(/Watching/), text.waitFor(/Watching/)]);
  plantTokenOf(tap);
  await stdoutOf(run('apply -f -', widget));
  await jsonl.waitFor(/sample-config/);

  const rotated = plant('its next value', 'long');
  const patch = (type: string, body: unknown) => `patch secret login --type=${type} -p ${JSON.stringify(body)}`;
  const accepted = [
    await run('apply -f -', secret({stringData: {password: rotated, c: plant('last-applied')}}), tap),
    await run(patch('merge', {stringData: {d: plant('a merge patch')}}), undefined, tap),
    await run(patch('json', [{op: 'add', path: '/data/e', value: btoa(plant('a JSON patch'))}]), undefined, tap),
    await run(`create secret generic other --from-literal=f=${plant('protobuf')} -v8`, undefined, tap),
    await run('get secrets', undefined, tap),
    await run('delete secret other', undefined, tap),
  ];
  expect(accepted.map(({code}) => code)).toEqual(accepted.map(() => 0));
  expect(accepted[3]!.stderr).toContain('Content-Type: application/vnd.kubernetes.protobuf');
  const echoed = plant("a Secret's rejection");
  expect((await run(patch('merge', {stringData: {g: echoed}, type: 7}), undefined, tap)).stderr).toContain(echoed);
  const labelled = `patch configmap sample-config -p {"metadata":{"labels":{"copy":"${rotated}!"}}}`;
  expect((await run(labelled, undefined, tap)).stderr).toContain(rotated);
  await text.waitFor(/data\.encoded/);
  await stdoutOf(run('patch widget sample --type=merge -p {"spec":{"note":"exit"}}'));

  const tapped = files.with(await jsonl.done);
  text.signal('SIGINT');
  // Or the next test's controller would print a value that its run has never seen.
  await stdoutOf(run('delete widget sample'));
  expectNoLeak({...tapped, text: Object.values(await text.done).join()});
  expect(Object.keys(tapped)).toHaveLength(7);
  expect(tapped['report.json']).toMatch(/password <redacted:\w+>, in .*token\W+<redacted>/);
  expect(tapped['run.jsonl']).toMatch(/Invalid value: \\"<redacted:\w+>!/);

  const audit = readFileSync(plane.sandbox.auditLog, 'utf8');
  const unlogged = [...planted].filter(([, value]) => !spellingsOf(value).some((each) => audit.includes(each)));
  expect(unlogged.map(([place]) => place)).toEqual([plane.kubeconfig, tap].map((path) => `the token in ${path}`));
  const log = saved('controller.log', `E0101 00:00:00.000000 1 a.go:1] ${echoed}: secrets "login" already exists\n`);
  for (const [output, ...inputs] of [
    ['text', plane.sandbox.auditLog, log],
    ['jsonl', plane.sandbox.auditLog, files.recording],
    ['json', files.recording],
  ]) {
    const checked = everyOutput();
    const result = await plane.kubectl(['reconcile-check', ...inputs, `-o${output}`, ...checked.flags]);
    expect(result.code, result.stderr).toBeOneOf([0, 1, 3]);
    expectNoLeak(checked.with(result));
  }
});

test('stress finds a stale copy of a value without showing it, and so does a replay', async () => {
  const input = saved('secret.json', secret({stringData: {password: 'x', a: plant('a manifest')}}));
  const vary = `secret/login:stringData.password=${plant('--vary', 'long')},${plant('--vary too', 'long')}`;
  const files = everyOutput();
  const result = await plane.kubectl([
    ...['reconcile-stress', '-f', input, '-f', saved('widget.json', widget), '--vary', vary, ...files.flags],
    ...'--scenario=flip --timeout=12s --no-shrink --yes --seed=1 --'.split(' '),
    ...(await controllerCommand('spills-secret')),
  ]);
  expectNoLeak(files.with(result));
  expect(result.stderr).toMatch(/last lines:[^]*password <redacted:\w+>, in .*"token":"<redacted>"/);
  const stale = files.report().findings.find(({rule}) => rule === 'path-dependent');
  expect(stale?.message, result.stdout).toMatch(/data\.dsn is "postgres:\/\/u+:<redacted:\w+>…/);
  expect(stale?.replay).toMatch(/--plan '.*secret\/login:stringData\.password": v\d/);

  const replayed = await plane.kubectl(['reconcile-check', files.recording, '-ojson']);
  expect(rulesOf(JSON.parse(replayed.stdout))).toEqual(rulesOf(files.report()));
});

test('nor is a value shown when the Secret is the target', async () => {
  const files = everyOutput();
  const vary = `stringData.a=${plant("a target's --vary")},${plant("a target's --vary too")}`;
  const flags = ['-f', saved('target.json', secret({stringData: {a: plant('a target')}})), '--vary', vary];
  const result = await plane.kubectl(['reconcile-stress', ...flags, '--timeout=1s', '--yes', ...files.flags]);
  expect(files.with(result)['run.jsonl'], result.stderr).toContain('stringData.a=<redacted>');
  expectNoLeak(files.with(result));
});

test.concurrent.for(['text', 'json'])(
  'a dry run in %s and the file that it saves hold none',
  async (output, {expect}) => {
    const input = saved(`dry-${output}.json`, secret({stringData: {a: plant(`a dry run in ${output}`)}}));
    const vary = `secret/login:stringData.a=${plant(`one in ${output}`)},${plant(`another in ${output}`)}`;
    const token = planted.get(`the token in ${plane.kubeconfig}`);
    const server = plane.cluster.server.replace('//', `//me:${plant(`a login in ${output}`)}@`);
    const config = join(scratch, `${output}.yaml`);
    const {code, stdout, stderr} = await plane.kubectl([
      ...['reconcile-stress', '-f', input, '-f', saved(`widget-${output}.json`, widget), '--vary', vary],
      ...['--dry-run', `-o${output}`, '--save-config', config, `--token=${token}`, `--server=${server}`],
    ]);
    expect({code, stdout}, stderr).toEqual({code: 0, stdout: expect.stringContaining('<redacted>')});
    expectNoLeak({stdout, stderr, config: readFileSync(config, 'utf8')});
  },
);

const head = 'apiVersion: v1\nkind: Secret\nmetadata: {name: login}\n';
const sound = `${head}stringData: {a: VALUE}`;
test.concurrent.for([
  ['broken YAML', `${head}stringData:\n  a: "VALUE\\q`, [], /not valid YAML/],
  ['a value read as an alias', `${head}stringData:\n  a: *VALUE`, [], /not valid YAML/],
  ['a value read as a block header', `${head}stringData:\n  a: |VALUE`, [], /not valid YAML/],
  ['broken JSON', '{"kind": "Secret", "stringData": {"a": "VALUE" "b"}}', [], /not valid/],
  ['data that is not base64', `${head}data: {a: "VALUE!"}`, [], /rejects Secret login/],
  ['a broken --vary', sound, ['--vary=stringData.a=VALUE,"'], /not YAML/],
  ['a --vary that the server refuses', sound, ['--vary=stringData.a=x,[VALUE]'], /rejects/],
  ['a --vary with no equals sign', sound, ['--vary=stringData.a:VALUE'], /--vary/],
  ['a controller that prints it and exits', sound, ['--vary=stringData.a=LONG,x', '--', 'echo', 'LONG'], /<redacted/],
] as const)('the error for %s quotes no value', async ([name, source, flags, message], {expect}) => {
  const [value, long] = [plant(name), plant(`${name}, long`, 'long')];
  const filled = (text: string) => text.replace('VALUE', value).replace('LONG', long);
  const files = everyOutput();
  const given = ['-f', saved(`${value}.yaml`.slice(6), filled(source)), '--yes', ...files.flags, ...flags.map(filled)];
  const result = await plane.kubectl(['reconcile-stress', ...given]);
  expect(result).toMatchObject({code: 2, stderr: expect.stringMatching(message)});
  expectNoLeak(files.with(result));
});

test("stress hides a Secret of the user's that the controller prints", async () => {
  const value = plant("a Secret that is not the run's", 'long');
  const body = secret({stringData: {value}});
  await plane.cluster.request('POST', `/api/v1/namespaces/${await plane.namespace()}/secrets`, {body});
  const files = everyOutput();
  const result = await plane.kubectl(
    [
      ...[
        'reconcile-stress',
        '-f',
        manifest('sample.yaml'),
        '--vary=spec.note=a,b',
        '--scenario=remove',
        ...files.flags,
      ],
      ...['--timeout=8s', '--no-shrink', '--yes', '--', 'sh', '-c', 'echo "$PRINTED"; exec "$@" >/dev/null 2>&1', 'sh'],
      ...(await controllerCommand('keeps-removed-field')),
    ],
    {env: {PRINTED: `password ${value}`}},
  );
  expectNoLeak(files.with(result));
  expect(result.stderr).toMatch(/password <redacted:\w+>/);
});

test('a copy that came before its Secret is taken out of the files, and the report says that the live output showed it', async () => {
  const namespace = await plane.namespace();
  const run = (line: string) => plane.kubectl(['-n', namespace, ...line.split(' ')]);
  await stdoutOf(run('create configmap early'));
  const files = everyOutput();
  const watch = plane.spawnKubectl([
    'reconcile-watch',
    'configmap/early',
    '--with=secrets',
    `-n${namespace}`,
    ...files.flags,
  ]);
  await watch.waitFor(/Watching/);
  const value = plant('a copy that came first', 'long');
  await stdoutOf(run(`patch configmap early -p {"data":{"a":"${value}"}}`));
  await watch.waitFor(/data\.a|data:/);
  await stdoutOf(run(`create secret generic late --from-literal=a=${value}`));
  await watch.waitFor(/Secret late/);
  watch.signal('SIGINT');
  expectNoLeak(files.with({...(await watch.done), stdout: ''}));
  expect(files.report().limits).toContainEqual(expect.stringContaining('The live output showed a value before'));
  expect(readFileSync(files.recording, 'utf8')).toMatch(/"name":"early".*"data":{"a":"<redacted:/);
});

// Last, since it fills the cluster.
test('a copy stays hidden among 10,000 Secrets of 43 MB, in bounded memory', {timeout: 900_000}, async () => {
  const namespace = await plane.namespace();
  const create = (plural: string, body: object) =>
    plane.cluster.request('POST', `/api/v1/namespaces/${namespace}/${plural}`, {body});
  const random = (bytes: number) => randomBytes(bytes).toString('base64');
  const named = (name: string, stringData: object) => secret({metadata: {name}, stringData});
  const others = Array.from({length: 10_000}, (_, index) =>
    index < 8000
      ? named(`a-tls-${index}`, {'tls.crt': random(2700), 'tls.key': random(1250)})
      : named(`b-pw-${index}`, {password: random(15)}),
  );
  await pMap(others, async (body) => void (await create('secrets', body)), {concurrency: 16});
  const [listed, later] = [plant('the last Secret listed', 'long'), plant('one made during the run', 'long')];
  await create('secrets', named('db', {password: listed}));
  await create('configmaps', {metadata: {name: 'app'}, data: {dsn: 'none'}});

  const [files, checked] = [everyOutput(), everyOutput()];
  const env = {NODE_OPTIONS: '--max-old-space-size=128'};
  const watch = plane.spawnKubectl(['reconcile-watch', 'configmap/app', `-n${namespace}`, ...files.flags], {env});
  await watch.waitFor(/Watching/);
  await create('secrets', named('z', {password: later}));
  const data = {dsn: `postgres://app:${listed}@db`, later};
  await plane.cluster.request('PATCH', `/api/v1/namespaces/${namespace}/configmaps/app`, {body: {data}});
  await watch.waitFor(/data\.later/);
  const peakKiB = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${watch.pid}/status`, 'utf8'))?.[1]);
  watch.signal('SIGINT');
  const outputs = files.with(await watch.done);
  expectNoLeak(outputs);
  for (const name of ['stdout', 'run.jsonl', 'report.html']) expect(outputs[name]).toMatch(/app:(<|\\u003c)redacted:/);
  expect(files.report().limits.join()).not.toContain('Secret');
  expect(peakKiB / 1024).toBeLessThan(350);

  const result = await plane.kubectl(['reconcile-check', plane.sandbox.auditLog, '-ojsonl', ...checked.flags], {env});
  expect(result.code, result.stderr).toBeOneOf([0, 1, 3]);
  expectNoLeak(checked.with(result));
});
