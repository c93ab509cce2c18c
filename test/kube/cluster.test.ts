import {once} from 'node:events';
import {readFileSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:http';
import {createServer as createTlsServer} from 'node:https';
import {connect as dial, createServer as createTcpServer, type AddressInfo, type Server} from 'node:net';
import {pipeline} from 'node:stream';
import {setTimeout as sleep} from 'node:timers/promises';
import {describe, expect, onTestFinished, test} from 'vitest';
import {parse} from 'yaml';
import {loopbackCertificate} from '../../src/kube/certificate.js';
import {pathOf, type Cluster, type ResourceType} from '../../src/kube/cluster.js';
import {discover} from '../../src/kube/discovery.js';
import {follow, type FollowOptions} from '../../src/kube/follow.js';
import type {Outage} from '../../src/kube/watch-progress.js';
import {send} from '../../src/kube/reply.js';
import {parseTargets} from '../../src/kube/target.js';
import {until, useControlPlane} from '../support/control-plane.js';
import {connected, folderWith} from './fake-server.js';
import {relayTo} from './relay.js';

const plane = useControlPlane({controllers: 'none'});
const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

const crdVersion = (name: string, properties = {}) => ({
  name,
  served: true,
  storage: name === 'v1',
  schema: {openAPIV3Schema: {type: 'object', 'x-kubernetes-preserve-unknown-fields': true, properties}},
});

async function installCrd(kind: string, versions = ['v1']) {
  const plural = `${kind.toLowerCase()}s`;
  const spec = {group: 'example.com', scope: 'Namespaced', names: {kind, plural}};
  const body = {
    metadata: {name: `${plural}.example.com`},
    spec: {...spec, versions: versions.map((v) => crdVersion(v))},
  };
  await plane.cluster.request('POST', CRDS, {body});
  const type = await until(async () => (await discover(plane.cluster)).types.find((each) => each.kind === kind));
  await until(() => plane.cluster.request('GET', pathOf(type)).catch(() => false));
  return type;
}

async function listening(server: Server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}

describe('connect', () => {
  const admin = () => parse(readFileSync(plane.kubeconfig, 'utf8'));
  const adminToken = (): string => admin().users[0].user.token;
  /** A folder with the sandbox's kubeconfig, changed. */
  function variant({cluster, user}: {cluster?: object; user?: object}, files = {}) {
    const config = admin();
    Object.assign(config.clusters[0].cluster, cluster);
    if (user) config.users[0].user = user;
    return folderWith({config, ...files});
  }
  async function whoAmI(cluster: Cluster) {
    const review = await cluster.request<any>('POST', '/apis/authentication.k8s.io/v1/selfsubjectreviews', {body: {}});
    return review.status.userInfo;
  }

  test('contacts nothing until asked, and then keeps its socket', async () => {
    const relay = await relayTo(plane.cluster.server);
    const cluster = await connected({kubeconfig: plane.kubeconfig, server: relay.server});
    expect(relay.connections()).toBe(0);
    expect(await cluster.request('GET', '/livez')).toBe('ok');
    await expect(cluster.request('GET', '/api/v1/namespaces/nope')).rejects.toMatchObject({
      code: 404,
      reason: 'NotFound',
      message: 'namespaces "nope" not found',
    });
    await whoAmI(cluster);
    expect(relay.connections()).toBe(1);
  });

  test('request() signs writes with the name, and open() leaves the caller its own', async () => {
    const cluster = await connected({kubeconfig: plane.kubeconfig, name: 'signer'});
    const path = `/api/v1/namespaces/${await plane.namespace()}/configmaps`;
    await cluster.request('POST', path, {body: {metadata: {name: 'c'}, data: {a: '1'}}});
    const headers = {
      'User-Agent': 'caller/1',
      Authorization: 'Bearer x',
      'Content-Type': 'application/merge-patch+json',
    };
    (await send(await cluster.open('PATCH', `${path}/c`, headers), Buffer.from('{"data":{"b":"2"}}'))).resume();
    const {metadata} = await cluster.request('GET', `${path}/c`);
    expect(metadata.managedFields?.map(({manager}) => manager).sort()).toEqual(['caller', 'signer']);
    await until(() => /"userAgent":"signer\/\d/.test(readFileSync(plane.sandbox.auditLog, 'utf8')));
  });

  test('impersonates', async () => {
    const path = variant({user: {token: adminToken(), 'as-user-extra': {'example.com/a': ['b']}}});
    const cluster = await connected({kubeconfig: path('config'), as: 'ann', asGroup: ['x', 'y'], asUid: '7'});
    expect(await whoAmI(cluster)).toEqual({
      username: 'ann',
      uid: '7',
      groups: ['x', 'y', 'system:authenticated'],
      extra: {'example.com/a': ['b']},
    });
  });

  test('reads a token file again after a 401', async () => {
    const path = variant({user: {tokenFile: 'token'}}, {token: 'expired'});
    const cluster = await connected({kubeconfig: path('config')});
    await expect(whoAmI(cluster)).rejects.toThrow(/did not accept your credentials/);
    writeFileSync(path('token'), `${adminToken()}\n`);
    expect(await whoAmI(cluster)).toMatchObject({username: 'admin'});
  });

  test('runs a plugin once for parallel requests, and once more after a 401', async () => {
    const script = `#!/bin/sh
      [ -e "$0.runs" ] || TOKEN=expired
      echo "$KUBERNETES_EXEC_INFO" >> "$0.runs"
      printf '{"status":{"token":"%s"}}' "$TOKEN"`;
    const apiVersion = 'client.authentication.k8s.io/v1';
    const exec = {
      apiVersion,
      command: './login',
      env: [{name: 'TOKEN', value: adminToken()}],
      provideClusterInfo: true,
    };
    const path = variant({user: {exec}}, {login: script});
    const cluster = await connected({kubeconfig: path('config')});
    await Promise.all(Array.from({length: 8}, () => whoAmI(cluster)));
    await whoAmI(cluster);
    const runs = readFileSync(path('login.runs'), 'utf8').trim().split('\n');
    expect(runs).toHaveLength(2);
    expect(JSON.parse(runs[0]!)).toMatchObject({apiVersion, spec: {cluster: {server: cluster.server}}});
  });

  test('shows a client certificate', async () => {
    // The sandbox has no client authority, so another server checks this.
    const pem = await loopbackCertificate();
    const address = await listening(
      createTlsServer({...pem, requestCert: true}, (_, response) => response.end('hello')),
    );
    const path = variant({user: {}}, pem);
    const flags = {kubeconfig: path('config'), server: address, certificateAuthority: path('ca')};
    const cluster = await connected({...flags, clientCertificate: path('cert'), clientKey: path('key')});
    expect(await cluster.request('GET', '/')).toBe('hello');
    await expect((await connected(flags)).request('GET', '/')).rejects.toMatchObject({name: 'UserError'});
  });

  test.each(['http', 'socks5'])('goes through a %s proxy, on one tunnel', async (scheme) => {
    let tunnels = 0;
    const tunnel = (socket: any, greeting: string | Buffer) => {
      tunnels++;
      socket.write(greeting);
      pipeline(socket, dial(Number(new URL(plane.cluster.server).port), '127.0.0.1'), socket, () => {});
    };
    const proxy =
      scheme === 'http'
        ? createServer().on('connect', (_, socket) => tunnel(socket, 'HTTP/1.1 200 OK\r\n\r\n'))
        : createTcpServer((socket) =>
            socket.once('data', () => {
              socket.write(Buffer.from([5, 0]));
              socket.once('data', () => tunnel(socket, Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0])));
            }),
          );
    const kubeconfig = variant({cluster: {'proxy-url': `${scheme}://${await listening(proxy)}`}})('config');
    const cluster = await connected({kubeconfig});
    await whoAmI(cluster);
    expect(await whoAmI(cluster)).toMatchObject({username: 'admin'});
    expect(tunnels).toBe(1);
    await expect(whoAmI(await connected({kubeconfig, tlsServerName: 'other'}))).rejects.toThrow(/for another name/);
  });

  const exec = (command: string, ...args: string[]) => ({
    exec: {apiVersion: 'v', command, args, installHint: 'Get it.'},
  });
  test.each([
    [{cluster: {'certificate-authority-data': null}}, /Cannot trust the TLS certificate/],
    [
      {cluster: {'certificate-authority-data': null, 'certificate-authority': 'gone'}},
      /Cannot read the certificate auth/,
    ],
    [{cluster: {'tls-server-name': 'other'}}, /for another name/],
    [{user: {token: 'hunter2'}}, /did not accept your credentials/],
    [{user: {token: 'hunter2\nmore'}}, /line break/],
    [{user: {'client-certificate-data': 'eA==', 'client-key-data': 'eA=='}}, /not a matching PEM pair/],
    [{user: exec('./gone')}, /was not found. Get it./],
    [{user: exec('false')}, /failed \(exit code 1\)/],
    [{user: exec('echo', 'hunter2')}, /printed no ExecCredential/],
    [{user: {'auth-provider': {name: 'gcp'}}}, /credential plugin instead/],
    [{user: {'auth-provider': {name: 'oidc', config: {}}}}, /OIDC token is missing/],
  ])('explains %j', async (change, message) => {
    const error = await connected({kubeconfig: variant(change)('config')})
      .then(whoAmI)
      .catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error.message).not.toContain('hunter2');
  });

  test('explains a server that is down', async () => {
    const gone = createTcpServer();
    const server = `https://${await listening(gone)}`;
    await once(gone.close(), 'close');
    await expect(whoAmI(await connected({kubeconfig: plane.kubeconfig, server}))).rejects.toThrow(
      `Cannot reach the API server at ${server}: connection refused.`,
    );
  });

  test('can skip verification', async () => {
    const flags = {kubeconfig: plane.kubeconfig, tlsServerName: 'other', insecureSkipTlsVerify: true};
    expect(await whoAmI(await connected(flags))).toMatchObject({username: 'admin'});
  });
});

describe('discovery', () => {
  test('lists and resolves types as kubectl does', async () => {
    await installCrd('Widget', ['v1alpha1', 'v1']);
    const discovery = await discover(plane.cluster);
    const {stdout} = await plane.kubectl(['api-resources', '--no-headers']);
    const rows = stdout
      .trim()
      .split('\n')
      .map((row) => row.split(/ +/));
    expect(discovery.types.map((t) => `${t.plural} ${t.apiVersion} ${t.namespaced} ${t.kind}`).sort()).toEqual(
      rows.map((row) => [row[0], ...row.slice(-3)].join(' ')).sort(),
    );
    const resolved = {
      'v1 Event': ['ev', 'events', 'events.v1.'],
      'events.k8s.io/v1 Event': ['events.events.k8s.io'],
      'apps/v1 Deployment': ['deploy', 'deployment', 'Deployment', 'deploy.apps', 'Deployment.v1.apps'],
      'autoscaling/v2 HorizontalPodAutoscaler': ['hpa'],
      'storage.k8s.io/v1 StorageClass': ['storageclass.storage'],
      'example.com/v1 Widget': ['Widget', 'widgets.example.com'],
      'example.com/v1alpha1 Widget': ['widgets.v1alpha1.example.com'],
    };
    for (const [expected, names] of Object.entries(resolved)) {
      for (const type of names.map((name) => discovery.resolve(name))) {
        expect(`${type.apiVersion} ${type.kind}`).toBe(expected);
        expect(discovery.typeOf(type)).toBe(type);
      }
    }
    expect(() => discovery.resolve('deploymnet')).toThrow('Did you mean "deployment"?');
    expect(() => discovery.resolve('widgets.example.org')).toThrow('Did you mean "widgets.example.com"?');
    expect(() => discovery.resolve('zzzzzz')).toThrow('kubectl api-resources');
    expect(() => discovery.typeOf({apiVersion: 'apps/v9', kind: 'Deployment'})).toThrow(
      'It has Deployment in apps/v1.',
    );
  });

  test('gives the same types without aggregation, and outlives a broken API', async () => {
    const path = '/apis/apiregistration.k8s.io/v1/apiservices';
    const service = {namespace: 'default', name: 'absent'};
    const spec = {group: 'broken.test', version: 'v1', groupPriorityMinimum: 1, versionPriority: 1, service};
    await plane.cluster.request('POST', path, {body: {metadata: {name: 'v1.broken.test'}, spec}});
    onTestFinished(async () => void (await plane.cluster.request('DELETE', `${path}/v1.broken.test`)));
    await until(async () => /ServiceNotFound/.test(JSON.stringify(await plane.cluster.request('GET', path))));

    const old: Cluster = {...plane.cluster, request: (method, target) => plane.cluster.request(method, target)};
    const [aggregated, legacy] = await Promise.all([discover(plane.cluster), discover(old)]);
    const summary = (types: ResourceType[]) =>
      types.map((t) => JSON.stringify({...t, verbs: t.verbs.toSorted()})).sort();
    expect(summary(legacy.types)).toEqual(summary(aggregated.types));
    expect(() => legacy.resolve('gizmos')).toThrow('not answering: broken.test/v1');
  });

  test("reads kubectl's forms of target", async () => {
    const discovery = await discover(plane.cluster);
    const read = (line: string) =>
      parseTargets(line.split(' '), discovery).map((t) => `${t.type.kind} ${t.name ?? '*'}`);
    expect(read('deploy/web')).toEqual(['Deployment web']);
    expect(read('deploy a b a')).toEqual(['Deployment a', 'Deployment b']);
    expect(read('deploy/a sts/b')).toEqual(['Deployment a', 'StatefulSet b']);
    expect(read('deploy,sts')).toEqual(['Deployment *', 'StatefulSet *']);
    expect(read('deploy,svc web')).toEqual(['Deployment web', 'Service web']);
    for (const bad of ['deploy deploy/a', 'deploy/', '/a', 'deploy/a/b', 'deploy/a,b', 'deploy ..', ',', 'nope/a']) {
      expect(() => read(bad), bad).toThrow(expect.objectContaining({name: 'UserError'}));
    }
  });
});

describe('follow', () => {
  async function scene(type: ResourceType) {
    const namespace = await plane.namespace();
    const relay = await relayTo(plane.cluster.server);
    const cluster = await connected({kubeconfig: plane.kubeconfig, server: relay.server});
    const stop = new AbortController();
    onTestFinished(() => stop.abort());
    const seen: string[] = [];
    const gaps: Outage[] = [];
    const lateSince = new Map<string, number | undefined>();
    const {apiVersion, kind} = type;
    const at = (name?: string) => pathOf(type, namespace, name);
    return {
      namespace,
      cluster,
      relay,
      seen,
      gaps,
      lateSince,
      at,
      create: (name: string, labels = {}) =>
        plane.cluster.request('POST', at(), {body: {apiVersion, kind, metadata: {name, labels}}}),
      edit: (name: string, value: string) => plane.cluster.request('PATCH', at(name), {body: {data: {value}}}),
      remove: (name: string) => plane.cluster.request('DELETE', at(name)),
      start: (options: Partial<FollowOptions> = {}, through = cluster) =>
        follow(through, type, {
          namespace,
          signal: stop.signal,
          onEvent(event, object, since) {
            expect(object).toMatchObject({apiVersion, kind});
            lateSince.set(object.metadata.name, since);
            seen.push(`${event} ${object.metadata.name}`);
          },
          onGap(gap) {
            gaps.push(gap);
            seen.push('gap');
          },
          ...options,
        }),
    };
  }
  const configMaps = async () => (await discover(plane.cluster)).resolve('cm');

  test('lists every page of what is selected', async () => {
    const {create, start, seen, lateSince} = await scene(await configMaps());
    await create('unselected');
    for (let index = 0; index < 501; index++) await create(`c${index}`, {app: 'a'});
    await start({labelSelector: 'app=a'});
    expect(new Set(seen).size).toBe(501);
    await create('unselected-too');
    await create('late', {app: 'a'});
    await until(() => seen.length > 501);
    expect(seen.slice(501)).toEqual(['added late']);
    expect(new Set(lateSince.values())).toEqual(new Set([undefined]));
  });

  test('resumes after a cut with every change and no gap', async () => {
    const {create, edit, remove, start, seen, relay} = await scene(await configMaps());
    await create('a');
    const following = await start();
    expect(following.outage()).toBeUndefined();
    const cutAt = Date.now();
    relay.cut();
    expect((await until(() => following.outage())).since).toBeLessThanOrEqual(cutAt);
    await edit('a', '1');
    await edit('a', '2');
    await create('brief');
    await remove('brief');
    relay.restore();
    await until(() => seen.length >= 5);
    expect(seen).toEqual(['listed a', 'modified a', 'modified a', 'added brief', 'deleted brief']);
    await until(() => !following.outage());
  });

  test('replaces a connection that has gone silent', async () => {
    const {create, start, seen, lateSince, relay} = await scene(await configMaps());
    let downSince = 0;
    await start({idleTimeoutMs: 1500, onResumed: (since) => (downSince ||= since)});
    relay.freeze();
    const frozenAt = Date.now();
    await create('a');
    await until(() => downSince);
    expect(seen).toEqual(['added a']);
    expect(downSince).toBeLessThanOrEqual(frozenAt);
    expect(lateSince.get('a')).toBe(downSince);
  });

  test('sees through a silent connection when asked, and answers each who asks', async () => {
    const {create, edit, remove, start, seen, relay, namespace} = await scene(await configMaps());
    await create('a');
    const following = await start();
    expect(await following.matches(namespace)).toBe(true);
    relay.freeze();
    await create('brief');
    await remove('brief');
    const first = following.confirm();
    await edit('a', '1');
    expect(await following.confirm()).toBeUndefined();
    expect(seen).toEqual(['listed a', 'added brief', 'deleted brief', 'modified a']);
    expect(await first).toBeUndefined();

    relay.cut();
    await edit('a', '2');
    expect(await following.matches(namespace)).toBe(false);
    expect(await following.confirm()).toMatchObject({reason: expect.stringContaining('Cannot reach')});
  });

  test('confirms on a new connection, though the process is too busy to see the old ones close', async () => {
    const {cluster, create, start, seen, relay, at} = await scene(await configMaps());
    const following = await start();
    await Promise.all([1, 2, 3].map(() => cluster.request('GET', at())));
    relay.freeze();
    await create('a');
    await sleep(0);
    const confirmed = following.confirm();
    for (let turn = 0; turn < 100; turn++) await Promise.resolve();
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
    // A new timer moves the event loop's clock, so that those now due run before any socket is seen to close.
    await sleep(0);
    expect([await confirmed, seen]).toEqual([undefined, ['added a']]);
  });

  test('reports a gap after a 410, then the differences', async () => {
    const type = await installCrd('Gadget');
    const {create, edit, remove, start, seen, gaps, relay, at} = await scene(type);
    for (const name of ['edited', 'removed', 'replaced', 'same']) await create(name);
    const following = await start();
    seen.length = 0;
    const cutAt = Date.now();
    relay.cut();
    await edit('edited', '1');
    await remove('removed');
    await remove('replaced');
    await create('replaced');
    await create('new');
    // A new schema makes the server rebuild its watch cache, and so forget the changes above.
    const versions = [crdVersion('v1', {rebuilt: {type: 'boolean', default: true}})];
    await plane.cluster.request('PATCH', `${CRDS}/${type.resource}`, {body: {spec: {versions}}});
    await until(async () => (await plane.cluster.request('GET', at('same'))).rebuilt);
    // However many tries failed during the outage, the 410 that ends it is followed by a list.
    expect(await following.confirm()).toBeDefined();
    relay.restore();
    expect(await following.confirm()).toBeUndefined();
    expect(seen).toEqual([
      'gap',
      'deleted removed',
      'deleted replaced',
      'modified edited',
      'added new',
      'added replaced',
    ]);
    expect(gaps[0]?.since).toBeLessThanOrEqual(cutAt);
    await edit('same', '1');
    await until(() => seen.at(-1) === 'modified same');
  });

  test('loses the objects with their CRD, and finds those of its successor', async () => {
    const type = await installCrd('Sprocket');
    const {create, start, seen, relay} = await scene(type);
    await create('old');
    await start();
    relay.cut();
    await plane.cluster.request('DELETE', `${CRDS}/${type.resource}`);
    await until(async () => !(await discover(plane.cluster)).types.some(({kind}) => kind === 'Sprocket'));
    relay.restore();
    await until(() => seen.includes('deleted old'));
    expect(seen).toEqual(['listed old', 'gap', 'deleted old']);
    await installCrd('Sprocket');
    await create('new');
    await until(() => seen.includes('added new'));
  });

  test('rejects without the right to list, or to watch', async () => {
    const {start} = await scene(await configMaps());
    const reader = await connected({kubeconfig: plane.kubeconfig, as: 'reader'});
    await expect(start({}, reader)).rejects.toThrow(/cannot list/);
    await plane.kubectl(['create', 'clusterrole', 'lister', '--verb=list', '--resource=configmaps']);
    await plane.kubectl(['create', 'clusterrolebinding', 'lister', '--clusterrole=lister', '--user=reader']);
    await until(() => reader.request('GET', '/api/v1/configmaps?limit=1').catch(() => false));
    await expect(start({}, reader)).rejects.toMatchObject({code: 403, message: expect.stringMatching(/cannot watch/)});
  });
});
