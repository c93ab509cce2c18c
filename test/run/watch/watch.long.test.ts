import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, describe, expect, it} from 'vitest';
import {Judge} from '../../../src/judge/judge.js';
import {parseLabelSelector} from '../../../src/sources/label-selector.js';
import {relayTo} from '../../kube/relay.js';
import {until, useControlPlane} from '../../support/control-plane.js';
import {controllerCommand, installWidgets, manifest} from '../../support/controllers.js';
import {readJsonLines, startWatch} from './start-watch.js';

const plane = useControlPlane({prepare: installWidgets});
const folder = mkdtempSync(join(tmpdir(), 'watch-'));
afterAll(() => rmSync(folder, {recursive: true}));

async function run(namespace: string, line: string, ...more: string[]) {
  const {code, stderr} = await plane.kubectl(['-n', namespace, ...line.split(' '), ...more]);
  if (code !== 0) throw new Error(stderr);
}

async function deployments(...names: string[]) {
  const namespace = await plane.namespace();
  for (const name of names) await run(namespace, `create deployment ${name} --image=example.invalid/app`);
  for (const name of names) await run(namespace, `rollout status deployment/${name}`);
  return namespace;
}

async function widget(file = 'sample.yaml') {
  const namespace = await plane.namespace();
  await run(namespace, 'apply -f', manifest(file));
  return namespace;
}

const watch = (line: string, ...more: string[]) => plane.kubectl(['reconcile-watch', ...line.split(' '), ...more]);
const objectsIn = (path: string) => readJsonLines(path).filter(({type}) => type === 'object');

describe('a real Deployment', () => {
  it('passes 30 rapid patches, with the 409s that the audit log has for it', async () => {
    const namespace = await deployments('web', 'web-api');
    const {auditLog} = plane.sandbox;
    const record = join(folder, 'burst.jsonl');
    const args = ['deploy/web', `-n${namespace}`, '--audit-log', auditLog];
    const text = plane.spawnKubectl(['reconcile-watch', ...args]);
    const watching = await startWatch(plane, [...args, '--record', record]);
    await text.waitFor(/Watching /);
    // Whatever the set-up caused is over by now.
    await watching.waitFor(/"type":"converged"/);
    const earlier = readJsonLines(auditLog).length;

    const path = (name: string) => `/apis/apps/v1/namespaces/${namespace}/deployments/${name}`;
    for (let patch = 1; patch <= 30; patch++) {
      await plane.cluster.request('PATCH', path('web'), {body: {spec: {replicas: 2 + (patch % 3)}}});
    }
    // One 409 that must count however the controllers are timed, and a neighbour's that must not.
    for (const name of ['web', 'web-api']) {
      const stale = JSON.stringify({metadata: {resourceVersion: '1', labels: {late: 'yes'}}});
      await expect(run(namespace, `patch deploy ${name} --type=merge -p`, stale)).rejects.toThrow('has been modified');
    }
    await watching.waitFor(/"type":"converged".*"generation":31/);
    await watching.waitFor(/"type":"burst".*"Deployment"/);
    await text.waitFor(/converged +Deployment web {2}gen 31 {2}in \d/);
    await text.waitFor(/burst +Deployment web {2}\d+ changes in .*\n.*30 spec[^]*30 generations, \d+ skipped/);
    text.signal('SIGINT');
    const {code, report, notices} = await watching.interrupt();

    expect({code, verdict: report.verdict}).toEqual({code: 0, verdict: 'pass'});
    const burst = notices.find(({type, object}) => type === 'burst' && object.kind === 'Deployment');
    const shown = objectsIn(record)
      .filter(({object}) => object.kind === 'Deployment')
      .map(({object}) => object.status.observedGeneration);
    expect(burst).toMatchObject({generations: 30, generationsSkipped: 31 - new Set(shown).size});

    const rejected = readJsonLines(auditLog)
      .slice(earlier)
      .filter(({responseStatus, objectRef}) => responseStatus.code === 409 && objectRef.namespace === namespace)
      .filter(
        ({objectRef, userAgent}) => !objectRef.name.startsWith('web-api') && !/^kubectl-reconcile/.test(userAgent),
      );
    const reasons = (reason: string) => rejected.filter(({responseStatus}) => responseStatus.reason === reason).length;
    expect(reasons('Conflict')).toBeGreaterThan(0);
    expect(report.counts).toMatchObject({conflicts: reasons('Conflict'), alreadyExists: reasons('AlreadyExists')});
    expect(new Set(report.objects.map(({object}) => object.kind))).toEqual(
      new Set(['Deployment', 'ReplicaSet', 'Pod']),
    );
    expect(JSON.stringify(report.objects)).not.toContain('web-api');

    const judge = new Judge();
    for (const entry of readJsonLines(record).slice(1)) judge.take(entry);
    expect(JSON.parse(JSON.stringify(judge.report()))).toEqual(report);

    const {code: textCode, stdout} = await text.done;
    expect(textCode).toBe(0);
    expect(stdout).toMatch(/Conflict +deployments.apps web[^]*│ Deployment web [^]*\nPASS {2}deploy\/web/);
    for (const line of stdout.split('\n')) expect(line).toMatch(/^\P{Cc}{0,80}$/u);
  });

  it('says that 409s are not observable without a source, and which kinds were forbidden', async () => {
    const namespace = await deployments('web');
    await run(namespace, 'create role one --verb=list,watch --resource=deployments --resource-name=web');
    await run(namespace, 'create rolebinding one --role=one --user=reader');
    await until(
      async () =>
        (await plane.kubectl(`auth can-i watch deploy/web --as reader -n ${namespace}`.split(' '))).code === 0,
    );
    const {code, stdout} = await watch(`deploy web -n ${namespace} --as reader --until-converged -o json`);
    const {counts, limits} = JSON.parse(stdout);
    expect(code).toBe(0);
    expect(counts).toMatchObject({conflicts: null, alreadyExists: null});
    expect(limits.filter((limit: string) => limit.includes('replicasets.apps'))).toEqual([
      expect.stringMatching(/"list" and "watch".*pods/),
    ]);
  });
});

describe('a custom resource', () => {
  it('is inconclusive with no controller', async () => {
    const {code, stdout} = await watch(`widget/sample -n ${await widget()} --until-converged --timeout 1s`);
    expect(stdout).toMatch(/409s: not observable[^]*controller[^]*\nINCONCLUSIVE/);
    expect(code).toBe(3);
  });

  it("passes with its controller behind the tap, and shows no Secret's value", async () => {
    const namespace = await widget('sample-with-secret.yaml');
    const record = join(folder, 'tap.jsonl');
    const line = `Widget -n ${namespace} --with secrets --until-converged -ojson --record ${record} --`;
    const {code, stdout} = await watch(line, ...(await controllerCommand('correct')));
    const sources = [{name: 'tap'}, {name: 'events'}, {name: 'metrics'}];
    expect(JSON.parse(stdout)).toMatchObject({verdict: 'pass', sources, counts: {alreadyExists: 0}});
    expect(code).toBe(0);

    const entries = readJsonLines(record);
    expect(entries.slice(0, 7)).toMatchObject([
      {version: 1},
      {type: 'run'},
      ...sources,
      {role: 'target'},
      {role: 'input'},
    ]);
    expect(entries).toContainEqual(expect.objectContaining({type: 'controller', event: 'started'}));
    const writes = entries.filter(({type}) => type === 'write');
    expect(writes).toContainEqual(expect.objectContaining({verb: 'create', tree: entries[5].tree}));
    // The controller also serves the Widgets of other tests.
    expect(writes.filter((write) => write.namespace !== namespace)).toEqual([]);
    const secret = 'never-print-this-value';
    expect(stdout + readFileSync(record, 'utf8')).not.toMatch(new RegExp(`${secret}|${btoa(secret)}`));
  });
});

describe('targets', () => {
  it('are followed by name through a deletion', async () => {
    const namespace = await plane.namespace();
    await run(namespace, 'create configmap notes');
    const watching = await startWatch(plane, ['cm/notes', '-n', namespace]);
    await run(namespace, 'delete configmap notes');
    await run(namespace, 'create configmap notes');
    await watching.waitFor(/"event":"added"/);
    const {notices} = await watching.interrupt();
    expect(notices.filter(({type}) => type === 'change').map(({event}) => event)).toEqual(['deleted', 'added']);
  });

  it('may be cluster-scoped, with children in a namespace', async () => {
    const namespace = await plane.namespace();
    const {metadata} = await plane.cluster.request('GET', `/api/v1/namespaces/${namespace}`);
    const ownerReferences = [{apiVersion: 'v1', kind: 'Namespace', name: namespace, uid: metadata.uid}];
    const body = {metadata: {name: 'owned', ownerReferences}};
    await plane.cluster.request('POST', `/api/v1/namespaces/${namespace}/configmaps`, {body});
    const {stdout} = await watch(`ns/${namespace} --for 1ms -o json`);
    expect(JSON.parse(stdout).objects).toMatchObject([{role: 'target'}, {role: 'child', object: {name: 'owned'}}]);
  });

  it('are selected across namespaces as the API server selects them', async () => {
    for (const namespace of [await plane.namespace(), await plane.namespace()]) {
      for (const [name, labels] of Object.entries({a: {env: 'prod', n: '3'}, b: {env: '', n: '12'}, c: {n: 'x'}})) {
        const body = {metadata: {name, labels: {...labels, selectable: 'yes'}}};
        await plane.cluster.request('POST', `/api/v1/namespaces/${namespace}/configmaps`, {body});
      }
    }
    const named = ({namespace, name}: any) => `${namespace}/${name}`;
    const fromServer = async (labelSelector: string) =>
      (await plane.cluster.request<any>('GET', '/api/v1/configmaps', {query: {labelSelector}})).items;
    const all = await fromServer('');
    for (const selector of [
      'env',
      '!env',
      'env=',
      'env == prod',
      'env!=prod',
      'env in (prod, x),n',
      'env notin (prod,)',
      'n>3',
      'n<12',
    ]) {
      const matches = parseLabelSelector(selector);
      const mine = (items: any[]) => items.filter(({metadata}) => metadata.labels?.selectable);
      expect(
        mine(all).filter(({metadata}) => matches(metadata.labels)),
        selector,
      ).toEqual(mine(await fromServer(selector)));
    }
    const {objects} = JSON.parse((await watch('cm -A -l selectable,env!=prod --for 1ms -o json')).stdout);
    expect(objects.map(({object}: any) => named(object)).sort()).toEqual(
      (await fromServer('selectable,env!=prod')).map(({metadata}: any) => named(metadata)).sort(),
    );
  });
});

describe('evidence that is missing', () => {
  it('rules out a pass if the server is away at the end', async () => {
    const namespace = await deployments('web');
    const relay = await relayTo(plane.cluster.server);
    const watching = await startWatch(plane, ['deploy/web', '-n', namespace, '--server', relay.server]);
    await watching.waitFor(/"type":"converged"/);
    relay.cut();
    const before = relay.connections();
    relay.restore();
    await run(namespace, 'label deploy web resumed=yes');
    await watching.waitFor(/metadata.labels.resumed/);
    expect(relay.connections()).toBeGreaterThan(before);
    expect(watching.output()).not.toContain('"type":"gap"');

    relay.cut();
    await run(namespace, 'label deploy web unseen=yes');
    const {code, report} = await watching.interrupt();
    expect(report.reasons).toContainEqual(expect.stringContaining('watch was down'));
    expect(code).toBe(3);
  });

  it('gives no count from an audit log that nothing writes to', async () => {
    const namespace = await deployments('web');
    const saved = join(folder, 'saved.log');
    writeFileSync(saved, `${JSON.stringify(readJsonLines(plane.sandbox.auditLog)[0])}\n`);
    const watching = await startWatch(plane, ['deploy/web', '-n', namespace, '--audit-log', saved]);
    await run(namespace, 'scale deploy web --replicas 2');
    await watching.waitFor(/"type":"converged".*"generation":2/);
    const {report} = await watching.interrupt();
    expect(report.counts.conflicts).toBeNull();
    expect(report.sources.find(({name}) => name === 'audit')?.unavailable).toContain('logged no write');
  });
});

describe('bad input', () => {
  const broken = join(folder, 'broken.yaml');
  writeFileSync(broken, 'clusters: [\n');

  it.each([
    ['wodgets', /no resource type "wodgets"/],
    ['deploy/absent', /deployments.apps "absent" not found in namespace default/],
    ['deploy --with secret/absent', /secrets "absent" not found/],
    ['deploy --as nobody', /forbidden.*Ask for "list" and "watch" on deployments.apps/],
    ['deploy/web -l app=web', /name and --selector/],
    ['deploy/web -A', /across all namespaces/],
    ['deploy -l a=b=c', /not a label selector/],
    ['tokenreviews', /cannot watch/],
    ['deploy --server https://127.0.0.1:1', /127\.0\.0\.1:1/],
    [`deploy --kubeconfig ${broken}`, /broken\.yaml/],
    [`deploy --audit-log ${broken}`, /not a Kubernetes audit log/],
    [`deploy --logs ${folder}`, /not a regular file/],
    [`deploy --logs ${broken} --record ${broken}`, /would overwrite/],
    ['deploy --logs-namespace operators', /Add --logs/],
    ['deploy --record absent/run.jsonl', /cannot write the recording/],
    ['deploy -- ./absent-controller', /absent-controller/],
    ['deploy -- node -e process.exit(7)', /exit code 7/],
  ])('exits 2 with one message: %s', async (line, message) => {
    const {code, stdout, stderr} = await watch(line);
    expect(stderr).toMatch(message);
    expect(stderr.match(/^error: /gm)).toHaveLength(1);
    expect(stderr).not.toMatch(/^\s+at /m);
    expect({code, stdout}).toEqual({code: 2, stdout: ''});
  });
});
