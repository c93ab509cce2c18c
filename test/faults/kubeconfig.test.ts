import {spawn} from 'node:child_process';
import {randomUUID} from 'node:crypto';
import {once} from 'node:events';
import {existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {text} from 'node:stream/consumers';
import {afterAll, beforeAll, describe, test} from 'vitest';
import {loopbackCertificate} from '../../src/kube/certificate.js';
import {until, useControlPlane} from '../support/control-plane.js';
import {cases, HOST, type Given, type SetUp} from './kubeconfig-cases.js';
import {openRoutes, type Ports} from './routes.js';

const scratch = mkdtempSync(join(tmpdir(), 'kubeconfig-'));
afterAll(() => rmSync(scratch, {recursive: true, force: true}));

function folderWith(files: SetUp['files']) {
  const folder = mkdtempSync(join(scratch, 'home-'));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), {recursive: true});
    writeFileSync(join(folder, name), typeof content === 'string' ? content : JSON.stringify(content), {mode: 0o700});
  }
  return folder;
}

const [cat, routeCertificate] = [await loopbackCertificate('O=dev, CN=cat'), await loopbackCertificate()];
const rules = [{level: 'Metadata', verbs: ['get', 'list'], resources: [{resources: ['configmaps']}]}];
const serverFiles = folderWith({
  ca: cat.ca,
  policy: {apiVersion: 'audit.k8s.io/v1', kind: 'Policy', omitStages: ['RequestReceived'], rules},
});
const plane = useControlPlane({
  controllers: 'none',
  apiServerFlags: {'client-ca-file': join(serverFiles, 'ca'), 'audit-policy-file': join(serverFiles, 'policy')},
});

const given: Omit<Given, 'ports'> = {ca: '', otherCa: routeCertificate.ca, cat, tokens: {ann: '', bob: ''}};
beforeAll(async () => {
  const {cluster} = JSON.parse(readFileSync(plane.kubeconfig, 'utf8')).clusters[0];
  given.ca = atob(cluster['certificate-authority-data']);
  const accounts = '/api/v1/namespaces/default/serviceaccounts';
  for (const name of ['ann', 'bob'] as const) {
    await plane.cluster.request('POST', accounts, {body: {metadata: {name}}});
    given.tokens[name] = (
      await plane.cluster.request<any>('POST', `${accounts}/${name}/token`, {body: {}})
    ).status.token;
  }
  const rbac = '/apis/rbac.authorization.k8s.io/v1';
  const metadata = {name: 'impersonator'};
  await plane.cluster.request('POST', `${rbac}/clusterroles`, {
    body: {metadata, rules: [{verbs: ['impersonate'], apiGroups: ['*'], resources: ['*']}]},
  });
  const subjects = [{kind: 'ServiceAccount', namespace: 'default', name: 'ann'}];
  await plane.cluster.request('POST', `${rbac}/clusterrolebindings`, {
    body: {metadata, subjects, roleRef: {kind: 'ClusterRole', ...metadata}},
  });
  const whoAmI = ['auth', 'whoami', `--token=${given.tokens.ann}`, '--as=anyone'];
  await until(async () => (await plane.kubectl(whoAmI)).code === 0);
});

/** In a mount namespace of the command's own, so the machine's /var/run and /etc/hosts are neither read nor changed. */
const MOUNTS = `
  mount -n --bind hosts /etc/hosts
  mount -n -t tmpfs none /var/run
  if [ -d pod ]; then
    mkdir -p /var/run/secrets/kubernetes.io
    ln -s "$PWD/pod" /var/run/secrets/kubernetes.io/serviceaccount
  fi
  exec "$@"`;

async function run(command: string[], {files, env, flags = []}: SetUp) {
  const home = folderWith({...files, hosts: `127.0.0.1 localhost ${HOST}\n`});
  const child = spawn('unshare', ['--map-root-user', '--mount', 'sh', '-ec', MOUNTS, 'sh', ...command, ...flags], {
    cwd: home,
    env: {PATH: process.env.PATH, HOME: home, KUBECONFIG: 'config', ...env},
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  const left = (name: string) => (existsSync(join(home, name)) ? readFileSync(join(home, name), 'utf8') : undefined);
  return {code, output: stdout + stderr, left};
}

const ours = (...args: string[]) => [
  process.execPath,
  join(import.meta.dirname, '../../bin/kubectl-reconcile'),
  ...args,
];

/** Asks for a ConfigMap, which nobody here may read, and finds in the audit log who asked, if anyone did. */
async function ask(command: (name: string) => string[], setUp: SetUp, taken: Set<string>) {
  const name = randomUUID();
  taken.clear();
  const {code, output, left} = await run(command(name), setUp);
  const logged = () => readFileSync(plane.sandbox.auditLog, 'utf8').split('\n').slice(0, -1);
  const find = () => logged().find((line) => line.includes(name));
  const line = output.includes(`"${name}" is forbidden`) ? await until(find) : find();
  const event = line && JSON.parse(line);
  const request = event && {
    route: [...taken].join(),
    user: (event.impersonatedUser ?? event.user).username.replace('system:serviceaccount:default:', ''),
    namespace: event.objectRef.namespace,
    authenticated: event.user,
    impersonated: event.impersonatedUser,
    execInfo: JSON.parse(left('exec-info.json') ?? 'null'),
  };
  return {code, output, request};
}

const names = Object.keys(cases({...given, ports: {} as Ports}));
test.concurrent.for(names)('beside kubectl, %s', async (name, {expect, onTestFinished}) => {
  const routes = await openRoutes({port: Number(new URL(plane.cluster.server).port), ca: given.ca}, routeCertificate);
  onTestFinished(() => routes.close());
  const [setUp, outcome, kubectlOutcome] = cases({...given, ports: routes.ports})[name]!;
  // Where kubectl finds no server it would try localhost:8080, which is not the test's to touch.
  const fenced = {...setUp, env: {...setUp.env, KUBERNETES_MASTER: `http://127.0.0.1:${routes.ports.other}`}};
  const kubectl = await ask((map) => [process.env.TEST_KUBECTL!, 'get', 'configmap', map], fenced, routes.taken);
  const tool = await ask((map) => ours('watch', 'configmap', map), setUp, routes.taken);

  const request = (differences: object) => ({route: 'main', user: 'ann', namespace: 'default', ...differences});
  if (outcome instanceof RegExp) {
    expect(kubectl).toMatchObject({code: 1, request: undefined});
    expect(tool).toEqual({code: 2, request: undefined, output: expect.stringMatching(outcome)});
  } else {
    expect(tool.request, tool.output).toMatchObject(request(outcome));
    if (kubectlOutcome instanceof RegExp) expect(kubectl.output).toMatch(kubectlOutcome);
    else if (kubectlOutcome) expect(kubectl.request, kubectl.output).toMatchObject(request(kubectlOutcome));
    else expect(kubectl.request, kubectl.output).toEqual(tool.request);
  }
  expect(tool.output).not.toMatch(/^\s+at /m);
  const credentials = [...Object.values(given.tokens), cat.key.split('\n')[1]!, btoa(cat.key), 'not-the-password'];
  expect(credentials.filter((credential) => tool.output.includes(credential))).toEqual([]);
});

describe.concurrent('with no kubeconfig', () => {
  // Every TCP connection in Node starts here, before any name is looked up. None gets further.
  const tripwire = `require('net').Socket.prototype.connect = () => {
    require('fs').writeFileSync('dialled', 'yes');
    process.exit(9);
  };`;
  const attempt = (line: string, files = {}, env = {}) =>
    run(ours(...line.split(' ')), {
      files: {'tripwire.cjs': tripwire, ...files},
      env: {NODE_OPTIONS: '--require ./tripwire.cjs', ...env},
    });

  test.for([
    ['watch deploy/web', {}, {KUBECONFIG: undefined}, /^error: No kubeconfig was found at .*\.kube\/config/],
    ['stress deploy/web --yes', {}, {KUBECONFIG: 'a:b'}, /^error: No kubeconfig was found at a or b/],
    ['watch deploy/web --token=t', {config: ''}, {}, /^error: The kubeconfig config has no contexts/],
    ['watch pods', {}, {KUBERNETES_SERVICE_HOST: HOST, KUBERNETES_SERVICE_PORT: '1'}, /^error: No kubeconfig/],
  ] as const)('%s says so and contacts nothing', async ([line, files, env, message], {expect}) => {
    const {code, output, left} = await attempt(line, files, env);
    expect({code, output, dialled: left('dialled')}).toEqual({code: 2, output: expect.stringMatching(message)});
  });

  test('the tripwire does catch a connection', async ({expect}) => {
    expect((await attempt('watch pods', {}, {KUBECONFIG: plane.kubeconfig})).left('dialled')).toBe('yes');
  });
});
