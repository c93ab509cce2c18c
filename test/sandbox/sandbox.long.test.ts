import {execFileSync} from 'node:child_process';
import {once} from 'node:events';
import {existsSync} from 'node:fs';
import {mkdtemp, readdir, readFile, stat, symlink, writeFile} from 'node:fs/promises';
import {get} from 'node:https';
import {createServer, type AddressInfo} from 'node:net';
import {dirname, join} from 'node:path';
import {describe, expect, onTestFinished, test, vi} from 'vitest';
import {runningProcesses} from '../../src/process/process-table.js';
import {makeScratchDir} from '../../src/process/scratch.js';
import {findBinaries} from '../../src/sandbox/binaries.js';
import {startSandbox} from '../../src/sandbox/sandbox.js';
import {kubectl, spawnKubectl, until, useControlPlane} from '../support/control-plane.js';

const childrenOf = (pid) =>
  runningProcesses()
    .filter(({parent}) => parent === pid)
    .map((row) => row.pid);
const isRunning = (pid) => runningProcesses().some((row) => row.pid === pid);
const commandOf = (pid) => execFileSync('ps', ['-ww', '-o', 'args=', '-p', String(pid)], {encoding: 'utf8'});

async function scratch() {
  const dir = await makeScratchDir();
  onTestFinished(() => dir.remove());
  return mkdtemp(join(dir.path, 'empty-'));
}

describe('a running sandbox', () => {
  const widgets = '/apis/example.com/v1/namespaces/default/widgets';
  const plane = useControlPlane({
    controllers: '*,-deployment',
    async prepare(cluster) {
      const schema = {openAPIV3Schema: {type: 'object'}};
      const spec = {
        group: 'example.com',
        scope: 'Namespaced',
        names: {plural: 'widgets', kind: 'Widget'},
        versions: [{name: 'v1', served: true, storage: true, schema}],
      };
      const body = {metadata: {name: 'widgets.example.com'}, spec};
      await cluster.request('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {body});
      await until(() => cluster.request('GET', widgets).catch(() => false));
    },
  });

  test('collects the garbage of a prepared kind', async () => {
    const type = {apiVersion: 'example.com/v1', kind: 'Widget'};
    const {uid} = (await plane.cluster.request('POST', widgets, {body: {...type, metadata: {name: 'a'}}})).metadata;
    const metadata = {name: 'b', ownerReferences: [{...type, name: 'a', uid}]};
    await plane.cluster.request('POST', widgets, {body: {...type, metadata}});
    await plane.cluster.request('DELETE', `${widgets}/a`);
    await until(async () => (await plane.cluster.request<any>('GET', widgets)).items.length === 0);
    expect(plane.sandbox).toMatchObject({
      collectsGarbage: true,
      coverageNotes: [expect.stringMatching(/not run these built-in controllers: deployment/)],
    });
  });

  test('audits completed writes only, by user, without bodies', async () => {
    const lines = (await readFile(plane.sandbox.auditLog, 'utf8')).split('\n').slice(0, -1);
    const events = lines.map((line) => JSON.parse(line));
    expect(new Set(events.map(({level, stage}) => `${level} ${stage}`))).toEqual(
      new Set(['Metadata ResponseComplete']),
    );
    expect(events.filter(({verb}) => ['get', 'list', 'watch'].includes(verb))).toEqual([]);
    expect(events.map(({user}) => user.username)).toEqual(
      expect.arrayContaining(['admin', 'system:kube-controller-manager']),
    );
  });

  test.each(['/api/v1/namespaces/default/configmaps', widgets])('serves every kind of watch of %s', async (path) => {
    const type = path === widgets ? {apiVersion: 'example.com/v1', kind: 'Widget'} : {};
    const {name} = (await plane.cluster.request('POST', path, {body: {...type, metadata: {name: 'seen'}}})).metadata;
    // Makes the newest version in etcd one that this kind's cache never hears of.
    await plane.namespace();
    const watch = async (query: string) => {
      const url = `${path}?watch=true&timeoutSeconds=1&fieldSelector=metadata.name=${name}${query}`;
      const {code, stdout, stderr} = await plane.kubectl(['get', '--raw', url]);
      return code === 0 ? JSON.parse(stdout.split('\n')[0]!).type : stderr;
    };
    expect(await watch('')).toBe('ADDED');
    expect(await watch('&resourceVersion=0')).toBe('ADDED');
    // client-go lists instead when a streaming list is refused.
    expect(await watch('&sendInitialEvents=true&resourceVersionMatch=NotOlderThan&allowWatchBookmarks=true')).toMatch(
      /^ADDED$|is invalid.*forbidden/is,
    );
    await plane.cluster.request('DELETE', `${path}/${name}`);
  });

  test('enforces RBAC, and keeps its credentials private', async () => {
    expect((await plane.kubectl(['get', 'secrets', '--as', 'nobody'])).stderr).toMatch(/Forbidden/);
    expect((await stat(plane.kubeconfig)).mode & 0o777).toBe(0o600);
    expect((await stat(dirname(plane.kubeconfig))).mode & 0o777).toBe(0o700);
  });

  test('its etcd answers only a client with the certificate', async () => {
    const dir = dirname(plane.kubeconfig);
    const etcd = childrenOf(process.pid)
      .map(commandOf)
      .find((command) => command.includes(`--data-dir=${dir}`))!;
    const [ca, cert, key] = await Promise.all(
      ['etcd-ca.crt', 'etcd.crt', 'etcd.key'].map((name) => readFile(join(dir, name))),
    );
    for (const flag of ['listen-client-urls', 'listen-peer-urls']) {
      const url = `${new RegExp(`--${flag}=(https://127.0.0.1:\\d+)`).exec(etcd)![1]}/version`;
      const status = async (tls) => (await once(get(url, {...tls, agent: false}), 'response'))[0].resume().statusCode;
      expect(await status({ca, cert, key})).toBe(200);
      await expect(status({ca})).rejects.toThrow();
    }
  });
});

test('survives losing its ports, works with no controller manager, and stops cleanly', async () => {
  const squatter = createServer((socket) => socket.destroy());
  await once(squatter.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void squatter.close());
  const {port} = squatter.address() as AddressInfo;

  // The real binaries, each sent to a port that is in use the first time that it serves.
  const real = await findBinaries();
  const assets = await scratch();
  const clashOnce = (name, binary, flag) => {
    const script = `case "$*" in *--version) ;; *) [ -e "$0.clashed" ] || { : > "$0.clashed"; set -- "$@" ${flag}; };; esac`;
    return writeFile(join(assets, name), `#!/bin/sh\n${script}\nexec '${binary}' "$@"\n`, {mode: 0o755});
  };
  await clashOnce('etcd', real.etcd, `--listen-client-urls=https://127.0.0.1:${port}`);
  await clashOnce('kube-apiserver', real.apiServer, `--secure-port=${port}`);

  const before = childrenOf(process.pid);
  const sandbox = await startSandbox({assets});
  onTestFinished(() => sandbox.stop());
  expect(await readdir(assets)).toContain('etcd.clashed');
  expect(sandbox.collectsGarbage).toBe(false);
  expect(sandbox.coverageNotes.join(' ')).toMatch(/has no kube-controller-manager.*cannot be checked/);

  const env = {KUBECONFIG: sandbox.kubeconfig};
  await kubectl(['run', 'web', '--image=web'], {env});
  expect(await kubectl(['wait', '--for=condition=Ready', 'pod/web'], {env})).toMatchObject({code: 0});

  await Promise.all([sandbox.stop(), sandbox.stop()]);
  expect(existsSync(dirname(sandbox.kubeconfig))).toBe(false);
  expect(childrenOf(process.pid)).toEqual(before);
});

test('a start that fails leaves nothing behind', async () => {
  const assets = await scratch();
  await symlink((await findBinaries()).apiServer, join(assets, 'kube-apiserver'));
  await writeFile(join(assets, 'etcd'), '#!/bin/sh\necho disk full; exit 1\n', {mode: 0o755});
  const temp = await scratch();
  vi.stubEnv('TMPDIR', temp);
  onTestFinished(() => void vi.unstubAllEnvs());

  const before = childrenOf(process.pid);
  await expect(startSandbox({assets})).rejects.toThrow(/etcd exited with code 1. Its last output:\s+disk full/);
  expect([await readdir(temp), childrenOf(process.pid)]).toEqual([[], before]);
});

describe('kubectl reconcile sandbox', () => {
  async function run(stage: 'starting' | 'ready') {
    const temp = await scratch();
    const command = spawnKubectl(['reconcile', 'sandbox', '--controllers', 'none'], {env: {TMPDIR: temp}});
    if (stage === 'ready') await command.waitFor(/Press Ctrl-C/);
    else await until(async () => (await readdir(temp)).some((folder) => existsSync(join(temp, folder, 'etcd'))));
    const children = childrenOf(command.pid);
    return {...command, children, isClean: async () => (await readdir(temp)).length === 0 && !children.some(isRunning)};
  }

  test('prints a kubeconfig that works, and cleans up on Ctrl-C', async () => {
    const sandbox = await run('ready');
    const [, KUBECONFIG] = await sandbox.waitFor(/export KUBECONFIG=(.*)/);
    expect((await kubectl(['get', 'nodes'], {env: {KUBECONFIG}})).stdout).toMatch(/sandbox +Ready/);
    sandbox.signal('SIGINT');
    expect(await sandbox.done).toEqual({
      code: 0,
      stdout: `${KUBECONFIG}\n`,
      stderr: expect.stringContaining('No built-in controller runs'),
    });
    expect(await sandbox.isClean()).toBe(true);
  });

  test.each(['SIGTERM', 'SIGKILL'] as const)('cleans up on %s while starting', async (signal) => {
    const sandbox = await run('starting');
    sandbox.signal(signal);
    expect((await sandbox.done).code).toBe(signal === 'SIGKILL' ? null : 0);
    await until(sandbox.isClean);
  });

  test('ends its components through ps, as it must on macOS', async () => {
    const temp = await scratch();
    const NODE_OPTIONS = `--import=data:text/javascript,Object.defineProperty(process,'platform',{value:'darwin'})`;
    const flags = ['--controllers', 'none', '--assets', (await findBinaries()).folder];
    const command = spawnKubectl(['reconcile', 'sandbox', ...flags], {env: {TMPDIR: temp, NODE_OPTIONS}});
    await command.waitFor(/Press Ctrl-C/);
    const children = childrenOf(command.pid);
    command.signal('SIGINT');
    expect((await command.done).code).toBe(0);
    expect([await readdir(temp), children.filter(isRunning)]).toEqual([[], []]);
  });

  test('exits 2 when a component dies', async () => {
    const sandbox = await run('ready');
    process.kill(
      sandbox.children.find((pid) => commandOf(pid).includes('--secure-port'))!,
      'SIGKILL',
    );
    expect(await sandbox.done).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('kube-apiserver was killed by SIGKILL'),
    });
    expect(await sandbox.isClean()).toBe(true);
  });

  test.each([
    [['--controllers', '*,-deploymnt'], /no built-in controller is called "deploymnt". Choose from: .*deployment/],
    [['--kubernetes-version', 'new'], /"new" is not a Kubernetes version/],
    [['--assets', 'src'], /src holds no executable etcd/],
  ])('refuses %j', async (args, message) => {
    expect(await kubectl(['reconcile', 'sandbox', ...args])).toEqual({
      code: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});
