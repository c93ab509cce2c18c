import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, describe, expect, it, onTestFinished} from 'vitest';
import type {Report} from '../../src/model/report.js';
import {hasCode} from '../../src/kube/api-error.js';
import {connect} from '../../src/kube/connect.js';
import {complaints, withReport} from '../run/stress/run-stress.js';
import {until, useControlPlane} from '../support/control-plane.js';
import {controllerCommand, installWidgets, manifest, runController} from '../support/controllers.js';
import {readJsonLines, startWatch} from '../run/watch/start-watch.js';

const plane = useControlPlane({controllers: 'none', prepare: installWidgets});
const folder = mkdtempSync(join(tmpdir(), 'episodes-'));
afterAll(() => rmSync(folder, {recursive: true}));

const UNTIL_CONVERGED = ['--until-converged', '--quiet-period=1500ms'];
const PAST_THE_TIMEOUT = ['--for=4s', '--timeout=2s', '--quiet-period=1s'];
const child = {resource: 'configmaps', name: 'sample-config'};

/** The controllers serve every namespace, so each test takes its Widget away again. */
async function widget() {
  const namespace = await plane.namespace();
  await plane.kubectl(['create', '-n', namespace, '-f', manifest('sample.yaml')]);
  const path = `/apis/example.com/v1/namespaces/${namespace}/widgets/sample`;
  onTestFinished(async () => void (await plane.cluster.request('DELETE', path)));
  return namespace;
}

async function watch(namespace: string, flags: string[], command: string[]) {
  const args = ['reconcile-watch', 'widget/sample', '-n', namespace, '-ojson', ...flags, '--', ...command];
  return withReport(await plane.kubectl(args));
}

const tapped = async (controller: string, flags: string[]) =>
  watch(await widget(), flags, await controllerCommand(controller));

const rulesOf = ({findings}: Report) => findings.map(({rule}) => rule);
const episodesOf = ({episodes}: Report, program: string) =>
  episodes.filter(({agent}) => agent?.startsWith(`${program}/`));

/** The audit log's own account of one client's 409s. */
const audited = (namespace: string, client: string) =>
  readJsonLines(plane.sandbox.auditLog).filter(
    ({objectRef, responseStatus, userAgent}) =>
      responseStatus.code === 409 && objectRef?.namespace === namespace && userAgent.startsWith(`${client}/`),
  );

async function clientNamed(name: string) {
  const client = await connect({name, kubeconfig: plane.kubeconfig});
  onTestFinished(() => client.close());
  return client;
}

it('charges Pod creates that race with writes to their quota to the quota', async () => {
  const namespace = await plane.namespace();
  const base = `/api/v1/namespaces/${namespace}`;
  const hard = {pods: '1000'};
  await plane.cluster.request('POST', `${base}/resourcequotas`, {body: {metadata: {name: 'pods'}, spec: {hard}}});
  // As the quota controller would. Admission refuses Pods until then.
  const status = {hard, used: {pods: '0'}};
  await plane.cluster.request('PATCH', `${base}/resourcequotas/pods/status`, {body: {status}});
  const [maker, labeller] = await Promise.all([clientNamed('pod-maker'), clientNamed('quota-labeller')]);
  const watching = await startWatch(plane, ['quota/pods', '-n', namespace, '--audit-log', plane.sandbox.auditLog]);

  const failed: string[] = [];
  const created = (name: string) =>
    maker
      .request('POST', `${base}/pods`, {
        body: {metadata: {name}, spec: {containers: [{name: 'app', image: 'example.invalid/app'}]}},
      })
      .then(
        () => true,
        (error: unknown) => {
          if (!hasCode(error, 409)) throw error;
          return false;
        },
      );
  let racing = true;
  const labelling = async (key: string) => {
    for (let turn = 0; racing && turn < 5000; turn++) {
      await labeller.request('PATCH', `${base}/resourcequotas/pods`, {body: {metadata: {labels: {[key]: `${turn}`}}}});
    }
  };
  const rivals = Promise.all(['a', 'b'].map(labelling));
  for (let pod = 0; failed.length < 3 && pod < 500; pod++) {
    if (!(await created(`pod-${pod}`))) failed.push(`pod-${pod}`);
  }
  racing = false;
  await rivals;
  // Admission reads the quota from a cache, which may still lack the last label.
  for (const name of failed) await until(() => created(name));
  const {report} = await watching.interrupt();

  expect(failed).toHaveLength(3);
  const quota = {resource: 'resourcequotas', namespace, name: 'pods'};
  const episodes = episodesOf(report, 'pod-maker');
  expect(episodes).toMatchObject([
    {
      ...{object: quota, cause: 'quota', certainty: 'known'},
      count: audited(namespace, 'pod-maker').length,
      failed: failed.map((name) => ({resource: 'pods', name})),
    },
  ]);
  expect(report.contended).toMatchObject([{object: quota}]);
  expect(report.contended[0]!.writers.map(({client}) => client)).toContain('quota-labeller (admin)');
  expect(rulesOf(report).filter((rule) => ['write-stuck', 'conflict-terminal'].includes(rule))).toEqual([]);
  // Each of the failed creates was made again, and went through.
  expect(episodes[0]!.outcome).toBe('recovered');
});

describe('AlreadyExists', () => {
  const own = {client: 'widget-controller', object: child, reason: 'AlreadyExists', cause: 'stale-cache'};
  // Any of the controllers may also get a Conflict on the Widget's status.
  const onChild = ({episodes}: Report) => episodes.filter(({object}) => object.name === child.name);

  it("from a controller's own stale cache passes if it heals", async () => {
    const {code, report} = await tapped('exists-heals', UNTIL_CONVERGED);
    expect(onChild(report)).toMatchObject([{...own, count: 2, winner: {client: 'widget-controller', verb: 'create'}}]);
    expect(onChild(report)[0]!.outcome).toMatch(/recovered|superseded/);
    expect(complaints(report)).toEqual([]);
    expect(code).toBe(0);
  });

  it('is conflict-terminal if it leaves the Widget failed', async () => {
    const {code, report} = await tapped('exists-is-final', PAST_THE_TIMEOUT);
    expect(onChild(report)).toMatchObject([{...own, count: 1, outcome: 'stuck'}]);
    expect(report.findings).toContainEqual(expect.objectContaining({rule: 'conflict-terminal', severity: 'error'}));
    expect(code).toBe(1);
  });

  it('from a second controller is put down to a rival', async () => {
    const namespace = await widget();
    const rival = await runController('rival', plane.kubeconfig);
    onTestFinished(() => rival.stop());
    const flags = [...UNTIL_CONVERGED, '--audit-log', plane.sandbox.auditLog];
    const {code, report} = await watch(namespace, flags, await controllerCommand('correct'));
    expect(episodesOf(report, 'rival-controller')).toMatchObject([
      {object: child, reason: 'AlreadyExists', count: 1, cause: 'rival-writer', winner: {client: 'widget-controller'}},
    ]);
    expect(code).toBe(0);
  });
});

it.each([
  ['exists-heals', 'AlreadyExists', 2, []],
  ['retries-stale-copy', 'Conflict', 30, ['conflict-storm']],
])(
  'counts each 409 of %s once, with the tap, the audit log and its own log on',
  async (controller, reason, least, rules) => {
    const namespace = await widget();
    const log = join(folder, `${controller}.log`);
    writeFileSync(log, '');
    const flags = [...UNTIL_CONVERGED, '--audit-log', plane.sandbox.auditLog, '--logs', log];
    const logging = ['sh', '-c', 'exec "$@" 2>>"$0"', log, ...(await controllerCommand(controller))];
    const {code, report} = await watch(namespace, flags, logging);

    const reasons = audited(namespace, 'widget-controller').map(({responseStatus}) => responseStatus.reason);
    const amount = (wanted: string) => reasons.filter((each) => each === wanted).length;
    expect(amount(reason)).toBeGreaterThanOrEqual(least);
    expect(readFileSync(log, 'utf8').match(/has been modified|already exists/g)).toHaveLength(reasons.length);
    const working = report.sources.filter(({unavailable}) => !unavailable).map(({name}) => name);
    expect(working).toEqual(expect.arrayContaining(['tap', 'audit', 'logs']));

    expect(report.counts).toMatchObject({conflicts: amount('Conflict'), alreadyExists: amount('AlreadyExists')});
    expect(report.episodes[0]).toMatchObject({
      client: 'widget-controller',
      count: amount(reason),
      cause: 'stale-cache',
    });
    expect(rulesOf(report)).toEqual(rules);
    expect(code).toBe(0);
  },
);

describe('with a silent watch', () => {
  it('a create that always gets 422 is write-stuck', async () => {
    const {code, report} = await tapped('invalid-child', PAST_THE_TIMEOUT);
    expect(report.counts).toMatchObject({changes: 0, conflicts: 0, alreadyExists: 0});
    const stuck = report.findings.filter(({rule}) => rule === 'write-stuck');
    expect(stuck).toMatchObject([{severity: 'error', object: {name: child.name}}]);
    expect(JSON.stringify(stuck)).toContain('log level');
    expect(code).toBe(1);
  });

  it('updates that change nothing are a hot-loop', async () => {
    const {code, report} = await tapped('noop-loop', PAST_THE_TIMEOUT);
    expect(report.findings).toMatchObject([{rule: 'hot-loop', object: {kind: 'ConfigMap', name: child.name}}]);
    expect(code).toBe(1);
  });
});

it.each([
  ['parallel-writes', [{rule: 'overlapping-writes', severity: 'warning', object: {name: child.name}}]],
  ['ready-too-soon', [{rule: 'premature-ready', severity: 'warning', object: {kind: 'Widget', name: 'sample'}}]],
])('warns of %s, and passes it', async (controller, findings) => {
  const {code, report} = await tapped(controller, UNTIL_CONVERGED);
  expect(report.findings).toMatchObject(findings);
  expect(code).toBe(0);
});

it('finds nothing in the correct controller, and puts its Conflicts down to whoever updates the Widget', async () => {
  const namespace = await widget();
  const flags = ['--strict', '--quiet-period=1s', '--', ...(await controllerCommand('correct'))];
  const watching = await startWatch(plane, ['widget/sample', '-n', namespace, ...flags]);
  await watching.waitFor(/"type":"converged"/);
  const editor = await clientNamed('editor');
  const path = `/apis/example.com/v1/namespaces/${namespace}/widgets/sample`;
  const earlier = readJsonLines(plane.sandbox.auditLog).length;
  const statusCodes = (): number[] =>
    readJsonLines(plane.sandbox.auditLog)
      .slice(earlier)
      .filter(({objectRef}) => objectRef?.namespace === namespace && objectRef.subresource === 'status')
      .map(({responseStatus}) => responseStatus.code);
  let generation = 1;
  while (statusCodes().filter((code) => code === 409).length < 2 && generation < 2000) {
    await editor.request('PATCH', path, {body: {spec: {note: `generation ${++generation}`}}});
  }
  await watching.waitFor(new RegExp(`"type":"converged".*"generation":${generation}\\b`));
  const {code, report} = await watching.interrupt();

  expect(report.counts.conflicts).toBeGreaterThanOrEqual(2);
  expect(report.episodes.filter(({outcome}) => outcome === 'stuck' || outcome === 'open')).toEqual([]);
  expect(complaints(report)).toEqual([]);
  expect(code).toBe(0);
  // Until a status write of its own goes through, only the editor can have beaten it.
  const rival = report.episodes.find(({cause}) => cause === 'rival-writer');
  expect(rival?.count ?? 0, JSON.stringify(report.episodes)).toBeGreaterThanOrEqual(statusCodes().indexOf(200));
  expect(rival?.winner).toMatchObject({client: 'editor'});
});
