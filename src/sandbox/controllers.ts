import {execFile} from 'node:child_process';
import {randomUUID} from 'node:crypto';
import {promisify} from 'node:util';
import {TOOL} from '../model/tool.js';
import {hasCode} from '../kube/api-error.js';
import type {Cluster} from '../kube/cluster.js';
import {UserError} from '../model/user-error.js';
import type {Components} from './components.js';
import {runs, type ControllerList} from './controller-list.js';
import type {Files} from './files.js';

const PROBE = `${TOOL}-probe`;
const PROBES = '/api/v1/namespaces/kube-system';
/** A few controllers have no cache, and so log nothing when they begin. */
const SILENT_START_MS = 10_000;

/** Names and aliases differ between versions, so ask the binary: it checks them before it reads its kubeconfig. */
export async function checkControllerNames(binary: string, list: ControllerList): Promise<void> {
  if (list.every((item) => item === '*')) return;
  const output = (...args: string[]) =>
    promisify(execFile)(binary, args, {env: {}, timeout: 60_000}).then(
      ({stdout}) => stdout,
      (error: {stderr?: string}) => error.stderr ?? '',
    );
  const errors = await output(`--controllers=${list.join(',')}`, '--secure-port=0', '--kubeconfig=/dev/null/none');
  const unknown = [...errors.matchAll(/"([^"\\]+)\\?" is not in the list of known controllers/g)];
  if (unknown.length === 0) return;
  const names = [...new Set(unknown.map(([, name]) => `"${name}"`))].join(' or ');
  const known = /All controllers: (.*)/.exec(await output('--help'))?.[1] ?? `see ${binary} --help`;
  throw new UserError(`--controllers: no built-in controller is called ${names}. Choose from: ${known}.`);
}

/** Resolves when the controllers are running. */
export async function startControllers(
  components: Components,
  binary: string,
  list: ControllerList,
  files: Files,
  cluster: Cluster,
): Promise<void> {
  let synced = false;
  await components.start(
    binary,
    {
      kubeconfig: files.kubeconfigs.controllers,
      // The simulated node sends no heartbeats, for which that controller would evict its Pods.
      controllers: [...list, '-nodelifecycle'].join(','),
      'leader-elect': false,
      'secure-port': 0,
      'root-ca-file': files.serving.ca,
      'service-account-private-key-file': files.serviceAccountKey,
      // Its default is a system folder, which it would create.
      'flex-volume-plugin-dir': 'volume-plugins',
      'kube-api-qps': 1000,
      'kube-api-burst': 2000,
      'concurrent-namespace-syncs': 50,
    },
    (line) => (synced ||= /caches are synced/i.test(line)),
  );

  // These two start last, after discovering every kind, so each gets a probe object and we wait for it to be handled.
  const probes = [
    ...(runs(list, 'garbagecollector') ? [probeGarbageCollector(components, cluster)] : []),
    ...(runs(list, 'resourcequota') ? [probeQuota(components, cluster)] : []),
  ];
  await Promise.all(probes);
  const deadline = performance.now() + SILENT_START_MS;
  await components.waitFor('the controllers', () => probes.length > 0 || synced || performance.now() > deadline);
}

async function probeGarbageCollector(components: Components, cluster: Cluster): Promise<void> {
  const ownerReferences = [{apiVersion: 'v1', kind: 'ConfigMap', name: `${PROBE}-owner`, uid: randomUUID()}];
  await cluster.request('POST', `${PROBES}/configmaps`, {body: {metadata: {name: PROBE, ownerReferences}}});
  await components.waitFor('the garbage collector', (signal) =>
    cluster.request('GET', `${PROBES}/configmaps/${PROBE}`, {signal}).then(
      () => false,
      (error: unknown) => hasCode(error, 404),
    ),
  );
}

async function probeQuota(components: Components, cluster: Cluster): Promise<void> {
  const path = `${PROBES}/resourcequotas`;
  await cluster.request('POST', path, {body: {metadata: {name: PROBE}, spec: {hard: {pods: '1000'}}}});
  await components.waitFor('the quota controller', async (signal) => {
    const quota = await cluster.request<{status?: {used?: object}}>('GET', `${path}/${PROBE}`, {signal});
    return quota.status?.used !== undefined;
  });
  await cluster.request('DELETE', `${path}/${PROBE}`);
}
