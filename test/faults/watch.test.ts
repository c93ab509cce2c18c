import {readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {describe, expect, test, type TestContext} from 'vitest';
import {parse} from 'yaml';
import {hasCode} from '../../src/kube/api-error.js';
import {connect} from '../../src/kube/connect.js';
import {relayTo} from '../kube/relay.js';
import {spawnKubectl, until} from '../support/control-plane.js';
import {jsonLines} from '../run/watch/start-watch.js';
import {loadBalancerFor} from './watch/load-balancer.js';
import {useKillablePlane} from './watch/killable-plane.js';
import {dialsIn} from './watch/dials.js';

const plane = useKillablePlane();
const QUICK = ['--quiet-period', '500ms'];
const PATIENT = ['--until-converged', '--timeout', '4m', ...QUICK];
const DOWN_AT_END = /^The watch was down when the run ended/;
const EXPIRED = 'the server no longer had the changes to resume from';

const post = (path: string, body: object) => plane.cluster.request<any>('POST', path, {body});

/** A watch that has seen Dial a converge, through a relay. */
async function relayed(context: TestContext) {
  const dials = await dialsIn(plane, context);
  const relay = await relayTo(plane.cluster.server, context.onTestFinished);
  const watching = await dials.watch('--server', relay.server, ...QUICK);
  await dials.change('a');
  await watching.converged('a');
  return {...dials, relay, watching};
}

/** A watch whose ServiceAccount has since been deleted, and whose token the server now refuses. */
async function revoked(context: TestContext, userFor: (tokenFile: string) => object) {
  const dials = await dialsIn(plane, context);
  const {namespace, folder} = dials;
  const accounts = `/api/v1/namespaces/${namespace}/serviceaccounts`;
  const tokenOf = async (name: string): Promise<string> => {
    await post(accounts, {metadata: {name}});
    return (await post(`${accounts}/${name}/token`, {spec: {}})).status.token;
  };
  await post(`/apis/rbac.authorization.k8s.io/v1/namespaces/${namespace}/rolebindings`, {
    metadata: {name: 'accounts'},
    roleRef: {kind: 'ClusterRole', name: 'cluster-admin'},
    subjects: [{kind: 'Group', name: `system:serviceaccounts:${namespace}`}],
  });
  const [tokenFile, kubeconfig, token] = [join(folder, 'token'), join(folder, 'config'), await tokenOf('first')];
  const config = parse(readFileSync(plane.kubeconfig, 'utf8'));
  config.users[0].user = userFor(tokenFile);
  writeFileSync(kubeconfig, JSON.stringify(config));
  writeFileSync(tokenFile, token);
  const first = await connect({kubeconfig: plane.kubeconfig, token});
  context.onTestFinished(() => first.close());
  await until(() => first.request('GET', dials.path).catch(() => false));

  const relay = await relayTo(plane.cluster.server, context.onTestFinished);
  const watching = await dials.watch('--kubeconfig', kubeconfig, '--server', relay.server, ...QUICK);
  await plane.cluster.request('DELETE', `${accounts}/first`);
  await until(() =>
    first.request('GET', '/version').then(
      () => false,
      (error) => hasCode(error, 401),
    ),
  );
  return {...dials, relay, watching, renew: async () => writeFileSync(tokenFile, await tokenOf('second'))};
}

describe.concurrent('with the server up', () => {
  const PLUGIN = `console.log(JSON.stringify({apiVersion: 'client.authentication.k8s.io/v1', kind: 'ExecCredential',
    status: {token: fs.readFileSync(process.argv[1], 'utf8')}}))`;
  const exec = {apiVersion: 'client.authentication.k8s.io/v1', interactiveMode: 'Never', command: process.execPath};

  test.for([
    ['a token file', (tokenFile: string) => ({tokenFile})],
    ['a plugin', (tokenFile: string) => ({exec: {...exec, args: ['-e', PLUGIN, tokenFile]}})],
  ] as const)('a credential that %s renews loses nothing', async ([, userFor], context) => {
    const {change, relay, watching, renew} = await revoked(context, userFor);
    relay.cut();
    await change('a');
    await change('a');
    await renew();
    relay.restore();
    await watching.converged('a');
    expect(await watching.interrupt()).toMatchObject({code: 0, missed: 0, gaps: []});
  });

  test('a credential that is not renewed rules out a pass', async (context) => {
    const {change, relay, watching} = await revoked(context, (tokenFile) => ({tokenFile}));
    relay.freeze();
    await change('a');
    const {code, report, gaps} = await watching.interrupt();
    expect({code, gaps}).toEqual({code: 3, gaps: [expect.stringMatching(/401 Unauthorized.*Log in again/)]});
    expect(report.reasons).toContainEqual(expect.stringMatching(DOWN_AT_END));
  });

  test('a server that has gone silent for good rules out a pass', async (context) => {
    const {change, watch} = await dialsIn(plane, context);
    const balancer = await loadBalancerFor(plane.cluster, context);
    balancer.intercept = (url, response) => {
      if (url.pathname === '/metrics') response.writeHead(403).end();
      else if (url.searchParams.has('watch')) response.writeHead(200).flushHeaders();
    };
    const watching = await watch(...balancer.flags, ...QUICK);
    await watching.converged('a');
    await change('a');
    const {code, report, gaps} = await watching.interrupt();
    expect({code, gaps}).toEqual({code: 3, gaps: [expect.stringContaining('within 10s')]});
    expect(report.reasons).toContainEqual(expect.stringMatching(DOWN_AT_END));
  });

  test.for(['cut', 'freeze', 'relist'] as const)('a rollout that a %s hid does not pass', async (fault, context) => {
    const {namespace, path, watch, expire} = await dialsIn(plane, context);
    const {apiVersion, kind, metadata} = await plane.cluster.request('GET', `${path}/a`);
    const maps = `/api/v1/namespaces/${namespace}/configmaps`;
    await post(maps, {metadata: {name: 'a', ownerReferences: [{apiVersion, kind, name: 'a', uid: metadata.uid}]}});
    const relay = await relayTo(plane.cluster.server, context.onTestFinished);
    const watching = await watch('--server', relay.server, ...QUICK);
    await watching.converged('a');
    relay[fault === 'freeze' ? 'freeze' : 'cut']();
    const patch = (at: string, fieldManager: string, body: object) =>
      plane.cluster.request('PATCH', at, {body, query: {fieldManager}});
    await patch(`${path}/a`, 'user', {metadata: {labels: {team: 'a'}}});
    await patch(`${maps}/a`, 'dial-controller', {data: {hash: 'new'}});
    // The new list shows the label and a change to status as one.
    if (fault === 'relist') await expire();
    // Longer than an outage that goes unremarked.
    await sleep(2500);
    if (fault !== 'freeze') relay.restore();
    watching.signal('SIGINT');
    const {code, stdout} = await watching.done;
    expect(code, stdout).toBe(3);
    expect(jsonLines(stdout).at(-1).reasons).toContainEqual(expect.stringContaining('metadata-rollout'));
  });

  test('Ctrl-C brings in what a silent connection hid', async (context) => {
    const {change, remove, relay, watching} = await relayed(context);
    relay.freeze();
    await change('brief');
    await remove('brief');
    await change('a', {behind: true});
    const {report, ...outcome} = await watching.interrupt();
    expect(outcome).toEqual({code: 3, missed: 0, gaps: []});
    expect(report.reasons).toEqual([expect.stringContaining('had not converged')]);
  });

  test('--until-converged does not take a silent connection for rest', async (context) => {
    const {change, watch, path} = await dialsIn(plane, context);
    const balancer = await loadBalancerFor(plane.cluster, context);
    balancer.intercept = async (url, response) => {
      if (url.pathname !== path || !url.searchParams.has('watch')) return;
      balancer.intercept = () => {};
      await change('a', {behind: true});
      response.writeHead(200).flushHeaders();
    };
    const watching = await watch(...balancer.flags, ...PATIENT);
    await watching.waitFor(/"type":"change"/);
    await change('a');
    expect(await watching.ended()).toMatchObject({code: 0, missed: 0, gaps: []});
  });

  test('429 and 5xx are waited out, ever more slowly, and lose nothing', async (context) => {
    const {change, watch, path} = await dialsIn(plane, context);
    const balancer = await loadBalancerFor(plane.cluster, context);
    await change('a', {behind: true});
    const watching = await watch(...balancer.flags, ...PATIENT);
    const codes = [429, 500, 502, 503, 504];
    const askedAt: number[] = [];
    balancer.intercept = (url, response) => {
      if (url.pathname !== path || !url.searchParams.has('watch')) return;
      const code = codes[askedAt.push(performance.now()) - 1];
      if (code) response.writeHead(code, code === 429 ? {'retry-after': '1'} : {}).end();
    };
    balancer.hangUp();
    await until(() => askedAt.length > 0);
    for (const behind of [true, true, false]) await change('a', {behind});
    expect(await watching.ended()).toMatchObject({code: 0, missed: 0, gaps: []});
    expect(watching.output()).toMatch(/is down; retrying[^]*The watch is back/);
    expect(watching.entries()).toContainEqual(expect.objectContaining({type: 'resumed'}));
    for (const [index, leastMs] of [1000, 100, 200, 400, 800].entries()) {
      expect(askedAt[index + 1]! - askedAt[index]!).toBeGreaterThanOrEqual(leastMs - 5);
    }
  });

  test('a 410 is a gap, and changes between the pages of the next list are logged', async (context) => {
    const {change, remove, expire, watch, path} = await dialsIn(plane, context);
    for (const name of ['b', 'c', 'd', 'e']) await change(name);
    const balancer = await loadBalancerFor(plane.cluster, context);
    const watching = await watch(...balancer.flags, ...QUICK);
    balancer.intercept = (url, response) => url.pathname === path && response.destroy();
    balancer.hangUp();
    await change('a');
    await change('a');
    await change('c');
    await remove('b');
    await expire();
    let laterPages = 0;
    balancer.intercept = async ({pathname, searchParams}) => {
      if (pathname !== path || searchParams.get('limit') !== '500') return;
      searchParams.set('limit', '2');
      if (!searchParams.has('continue') || laterPages++ > 0) return;
      for (const name of ['a', 'a', 'e', 'e', 'aa', 'f']) await change(name);
      await remove('d');
    };
    await until(() => watching.notices('change').some(({object}) => object.name === 'd'));
    // Of this one, the list showed a new spec and its status as one change.
    await watching.converged('c');
    expect(watching.entries().findLast(({object}) => object?.metadata.name === 'c')).toHaveProperty('since');
    await watching.converged('f');
    expect(await watching.interrupt()).toMatchObject({code: 0, missed: 4, gaps: [EXPIRED]});
  });

  test('a target, and then its CRD, are followed through deletion', async (context) => {
    const {change, remove, install, uninstall, relay, watching} = await relayed(context);
    await remove('a');
    await change('a');
    await uninstall();
    await watching.waitFor(/is down; retrying/);
    // So that the new Dial is first seen with its status.
    relay.cut();
    await install();
    await change('a');
    await change('a');
    relay.restore();
    await watching.converged('a');
    const {code, gaps} = await watching.interrupt();
    // There are two if the server ended the watch before it had told of the last deletion.
    expect([code, ...new Set(gaps)]).toEqual([0, 'the server stopped serving the resource']);
  });

  test('a CRD that is gone at the end rules out a pass', async (context) => {
    const {uninstall, relay, watching} = await relayed(context);
    relay.freeze();
    await uninstall();
    const {code, report} = await watching.interrupt();
    expect(code).toBe(3);
    expect(report.reasons).toContainEqual(expect.stringMatching(DOWN_AT_END));
  });
});

test('a killed API server gives a gap if it returns, and no verdict if not', async (context) => {
  const {change, watch, namespace} = await dialsIn(plane, context);
  const relay = await relayTo(plane.cluster.server);
  const held = await relayTo(plane.cluster.server);
  await change('a', {behind: true});
  const [patient, late, early] = await Promise.all([
    watch(...PATIENT, '--server', relay.server),
    watch(...QUICK, '--server', held.server),
    watch(...QUICK),
  ]);
  held.freeze();
  for (let changes = 0; changes < 20; changes++) await change('a', {behind: true});
  held.cut();
  const [before, killedAt] = [relay.connections(), Date.now()];
  await plane.killApiServer();

  const away = await early.interrupt();
  expect(away).toMatchObject({code: 3, gaps: [expect.stringContaining('connection refused')]});
  expect(away.report.reasons).toContainEqual(expect.stringMatching(DOWN_AT_END));
  expect(away.report.limits).toContainEqual(expect.stringContaining('The metrics leave out the end of the run'));

  await patient.waitFor(/is down; retrying/);
  // Each kind had one connection. It tries at most seven times before it is down to once in 2.5 s.
  expect((relay.connections() - before) / before).toBeLessThan(7 + (Date.now() - killedAt) / 2500);
  await plane.startApiServer();
  await post(`/api/v1/namespaces/${namespace}/events`, {
    metadata: {name: 'meanwhile'},
    involvedObject: {kind: 'ConfigMap', namespace, name: 'a'},
    message: `dials.${namespace}.example.com "a" already exists`,
  });
  held.restore();
  await late.waitFor(/"type":"gap"/);
  await late.waitFor(/"type":"conflict".*"source":"events"/);
  await change('a');

  expect(await patient.ended()).toMatchObject({code: 0});
  await late.converged('a');
  const {report, ...outcome} = await late.interrupt();
  expect(outcome).toEqual({code: 0, missed: 19, gaps: [EXPIRED]});
  expect(report.counts.alreadyExists).toBe(1);
  expect(report.limits).toContainEqual(expect.stringContaining('the API server restarted'));
});

test('a replaced etcd gives a gap and a new list', async () => {
  const path = '/api/v1/namespaces/default/configmaps';
  await post(path, {metadata: {name: 'old'}});
  // Well past the version that a new cluster starts at.
  for (let count = 0; count < 300; count++)
    await plane.cluster.request('PATCH', `${path}/old`, {body: {data: {count: `${count}`}}});
  const run = spawnKubectl(['reconcile-watch', 'configmaps', '-ojsonl'], {env: {KUBECONFIG: plane.kubeconfig}});
  await run.waitFor(/Watching /);
  await plane.killApiServer();
  await plane.replaceEtcd();
  await plane.startApiServer();
  await post(path, {metadata: {name: 'new'}});
  await run.waitFor(/"event":"added".*"name":"new"/);
  run.signal('SIGINT');
  const {stdout} = await run.done;
  expect(stdout).toMatch(/"type":"gap".*the server went back in time.*\n.*"event":"deleted".*"name":"old"/);
});
