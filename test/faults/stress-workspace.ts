import {once} from 'node:events';
import {mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {createServer, type IncomingMessage} from 'node:http';
import type {AddressInfo} from 'node:net';
import {tmpdir} from 'node:os';
import {basename, join} from 'node:path';
import {pipeline} from 'node:stream';
import {buffer} from 'node:stream/consumers';
import {afterAll} from 'vitest';
import {STARTED} from '../../src/demo/runtime/log.js';
import type {Report} from '../../src/model/report.js';
import {runningProcesses} from '../../src/process/process-table.js';
import {spawnTree} from '../../src/process/process-tree.js';
import {until, type useControlPlane} from '../support/control-plane.js';
import {controllerCommand, manifest} from '../support/controllers.js';
import {stdoutOf} from '../support/stdout-of.js';

type Plane = ReturnType<typeof useControlPlane>;
export type Workspace = Awaited<ReturnType<typeof newWorkspace>>;
export type Run = Awaited<ReturnType<Workspace['stress']>>;

interface StressOptions {
  hold?: RegExp;
  more?: string[];
  /** Whether to answer a read with 503. */
  fail?: (url: string, agent: string) => boolean;
}

const root = mkdtempSync(join(tmpdir(), 'stress-workspaces-'));
const closing: Array<() => unknown> = [() => rmSync(root, {recursive: true, force: true})];
afterAll(() => Promise.all(closing.map((close) => Promise.resolve(close()))));

export const LEASES = '/apis/coordination.k8s.io/v1';
export const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

/** The environment in which the tool takes itself to be on another machine, whose clock is a day ahead. */
export const ELSEWHERE = {
  NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(`
    import os from 'node:os';
    import {syncBuiltinESMExports} from 'node:module';
    os.hostname = () => 'elsewhere';
    syncBuiltinESMExports();
    const now = Date.now;
    Date.now = () => now() + 86400000;`)}`,
};

/** A namespace, a TMPDIR and an API group for Widgets, all of one test's own, so that tests can share a control plane. */
export async function newWorkspace(plane: Plane) {
  const namespace = await plane.namespace();
  const group = `${namespace}.example`;
  const folder = join(root, namespace);
  const temp = join(folder, 'tmp');
  mkdirSync(temp, {recursive: true});
  const regrouped = (path: string) => {
    const copy = join(folder, basename(path));
    writeFileSync(copy, readFileSync(path, 'utf8').replaceAll('example.com', group));
    return copy;
  };
  const [crd, sample] = [regrouped(manifest('crd.yaml')), regrouped(manifest('sample.yaml'))];
  const listed = async (path: string, labelSelector?: string): Promise<any[]> =>
    plane.cluster.request<any>('GET', path, {query: {labelSelector}}).then(
      ({items}) => items,
      (error) => (error.code === 404 ? [] : Promise.reject(error as Error)),
    );
  const controller = async (name: string) => {
    const [node, bundle] = await controllerCommand(name);
    return [node!, regrouped(bundle!)];
  };
  let runs = 0;

  return {
    namespace,
    group,
    folder,
    temp,
    crd,
    sample,
    regrouped,
    listed,
    widgets: `/apis/${group}/v1/namespaces/${namespace}/widgets`,
    getCrd: async () => (await listed(CRDS)).find(({spec}) => spec.group === group),

    controller,

    async installCrd() {
      await stdoutOf(plane.kubectl(['apply', '-f', crd]));
      await stdoutOf(plane.kubectl(['wait', '--for=condition=Established', '-f', crd]));
    },

    /** As one that runs elsewhere, until the end of the file's tests. */
    async runController(name: string) {
      const [node, ...args] = await controller(name);
      const tree = await spawnTree(node!, args, {env: {KUBECONFIG: plane.kubeconfig}});
      closing.push(() => tree.kill());
      await until(() => tree.lastLines().join().includes(STARTED));
    },

    /** Starts a run. Unless it has a sandbox, it reaches the cluster through a relay that can hold a request back. */
    async stress(flags: string, command: string[] = [], {hold, more = [], fail}: StressOptions = {}) {
      const reportFile = join(folder, `report-${++runs}.json`);
      const relay = await startRelay(plane, join(folder, `kubeconfig-${runs}`), {hold, fail});
      const args = [
        'reconcile-stress',
        // The least roles may not read CRDs.
        ...(flags.includes('--as ') ? [] : ['-f', crd]),
        ...['-f', sample, '-n', namespace, '--yes', '--report', reportFile, ...more],
        ...`--seed 1 --quiet-period 1s ${flags.includes('--vary') ? '' : '--vary spec.size=3,5 '}${flags}`.split(' '),
        ...(command.length > 0 ? ['--', ...command] : []),
      ];
      const run = plane.spawnKubectl(args, {env: {TMPDIR: temp, KUBECONFIG: relay.kubeconfig}});
      let hasEnded = false;
      void run.done.then(() => (hasEnded = true));
      return {
        ...run,
        relay,
        async untilHeld() {
          await until(() => hasEnded || relay.isHolding());
          if (hasEnded) throw new Error(`It ended before a request like ${hold}:\n${run.output()}`);
        },
        id: () => until(() => /"kubectl-reconcile\/run":"(\w+)"/.exec(relay.writes.join())?.[1]),
        report: () => JSON.parse(readFileSync(reportFile, 'utf8')) as Report,
      };
    },

    cleanup: (flags: string, env?: NodeJS.ProcessEnv) =>
      plane.kubectl(['reconcile', 'cleanup', ...flags.split(' ')], {env: {TMPDIR: temp, ...env}}),

    /** What has the run's label, or one of its trials' names. */
    async inCluster(run: string) {
      const labelled = ['/api/v1/namespaces', CRDS, `${LEASES}/leases`, `/apis/${group}/v1/widgets`].map((path) =>
        listed(path, `kubectl-reconcile/run=${run}`),
      );
      const children = (await listed('/api/v1/configmaps')).filter(({metadata}) => metadata.name.includes(run));
      return [...(await Promise.all(labelled)).flat(), ...children].map(({metadata}) => metadata.name as string);
    },

    /** The temporary files, and the processes. Whatever a run starts has the TMPDIR, or a folder in it, for its own. */
    onMachine: () => [
      ...readdirSync(temp),
      ...runningProcesses()
        .filter(({pid}) => readProc(pid, 'environ').includes(`TMPDIR=${temp}`))
        .map(({pid}) => readProc(pid, 'cmdline').replaceAll('\0', ' ').trim()),
    ],
  };
}

function readProc(pid: number, file: string) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** The first write whose `METHOD path body` matches `hold` waits for `release`. It then goes on, even if its sender has not. */
async function startRelay(plane: Plane, kubeconfig: string, {hold, fail}: StressOptions) {
  const writes: string[] = [];
  const watches = new Map<IncomingMessage, string>();
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  let isHolding = false;
  const server = createServer((request, response) => {
    const {method = 'GET', url = '/', headers} = request;
    if (method === 'GET' && fail?.(url, headers['user-agent'] ?? '')) return void response.writeHead(503).end();
    const forward = async () => {
      const body = await buffer(request);
      const line = `${method} ${url} ${body.toString()}`;
      const isWrite = method !== 'GET' && !url.includes('dryRun');
      if (isWrite) writes.push(line);
      if (isWrite && !isHolding && hold?.test(line)) {
        isHolding = true;
        await released;
      }
      const upstream = await plane.cluster.open(method, url, headers);
      if (method === 'GET') response.on('close', () => upstream.destroy());
      const [reply] = await once(upstream.on('error', () => response.destroy()).end(body), 'response');
      response.writeHead(reply.statusCode, reply.headers).flushHeaders();
      pipeline(reply, response, () => watches.delete(reply));
      if (url.includes('watch=true')) watches.set(reply, url);
    };
    forward().catch(() => response.destroy());
  });
  server.keepAliveTimeout = 0;
  await once(server.listen(0, '127.0.0.1'), 'listening');
  closing.push(() => server.close().closeAllConnections());
  const config = {
    clusters: [{name: 'relay', cluster: {server: `http://127.0.0.1:${(server.address() as AddressInfo).port}`}}],
    users: [{name: 'relay', user: {}}],
    contexts: [{name: 'relay', context: {cluster: 'relay', user: 'relay'}}],
    'current-context': 'relay',
  };
  writeFileSync(kubeconfig, JSON.stringify({apiVersion: 'v1', kind: 'Config', ...config}));
  /** The present watches on this resource stay open, and carry nothing more. */
  const silence = (plural: string) => watches.forEach((url, reply) => url.includes(`/${plural}?`) && reply.unpipe());
  const hangUp = (plural: string) => watches.forEach((url, reply) => url.includes(`/${plural}?`) && reply.destroy());
  return {kubeconfig, silence, hangUp, writes, release, isHolding: () => isHolding};
}
