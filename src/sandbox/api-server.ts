import {SANDBOX_SERVICE_RANGE} from '../model/sandbox-addresses.js';
import type {Cluster} from '../kube/cluster.js';
import type {Binaries} from './binary-folder.js';
import type {Components} from './components.js';
import {runs, type ControllerList} from './controller-list.js';
import {canSkipFsync, reportsWatchProgress} from './etcd-features.js';
import type {Files} from './files.js';
import type {Ports} from './ports.js';
import {isAtLeast} from './version.js';

/** The first Kubernetes with the WatchList feature gate. */
const WATCH_LIST_SINCE = '1.27';

export async function startEtcd(components: Components, {etcd}: Binaries, files: Files, ports: Ports): Promise<void> {
  const client = `https://127.0.0.1:${ports.etcd}`;
  const peer = `https://127.0.0.1:${ports.etcdPeer}`;
  await components.start(etcd, {
    name: 'sandbox',
    'data-dir': files.etcdData,
    'listen-client-urls': client,
    'advertise-client-urls': client,
    'listen-peer-urls': peer,
    'initial-advertise-peer-urls': peer,
    'initial-cluster': `sandbox=${peer}`,
    // Every local user can reach loopback, so both ports require a certificate.
    'client-cert-auth': true,
    'trusted-ca-file': files.etcd.ca,
    'cert-file': files.etcd.cert,
    'key-file': files.etcd.key,
    'peer-client-cert-auth': true,
    'peer-trusted-ca-file': files.etcd.ca,
    'peer-cert-file': files.etcd.cert,
    'peer-key-file': files.etcd.key,
    // Even a single member waits for an election, so short timeouts speed up the start.
    'heartbeat-interval': 20,
    'election-timeout': 100,
    ...((await canSkipFsync(etcd)) && {'unsafe-no-fsync': true}),
  });
}

export async function startApiServer(
  components: Components,
  {apiServer, etcd, version}: Binaries,
  files: Files,
  ports: Ports,
  controllers: ControllerList = [],
  extraFlags: Record<string, string> = {},
): Promise<void> {
  // With an old etcd, the server accepts streaming lists, and treats bare watches as such, but then fails them. With
  // the feature off, clients fall back to plain lists.
  const disablesWatchList = isAtLeast(version, WATCH_LIST_SINCE) && !(await reportsWatchProgress(etcd));
  const disabledPlugins = [
    // Pods needn't wait for a ServiceAccount, and nothing would lift a new node's not-ready taint.
    'ServiceAccount',
    'TaintNodesByCondition',
    // This plugin gives claims a finalizer that only the pvc-protection controller removes.
    ...(runs(controllers, 'pvc-protection') ? [] : ['StorageObjectInUseProtection']),
  ];
  await components.start(apiServer, {
    'bind-address': '127.0.0.1',
    'advertise-address': '127.0.0.1',
    'secure-port': ports.apiServer,
    // The `kubernetes` Service may not point at loopback.
    'endpoint-reconciler-type': 'none',
    'tls-cert-file': files.serving.cert,
    'tls-private-key-file': files.serving.key,
    'etcd-servers': `https://127.0.0.1:${ports.etcd}`,
    'etcd-cafile': files.etcd.ca,
    'etcd-certfile': files.etcd.cert,
    'etcd-keyfile': files.etcd.key,
    'token-auth-file': files.tokens,
    'anonymous-auth': false,
    'authorization-mode': 'RBAC',
    'service-account-issuer': 'https://kubernetes.default.svc',
    'service-account-key-file': files.serviceAccountKey,
    'service-account-signing-key-file': files.serviceAccountKey,
    'service-cluster-ip-range': SANDBOX_SERVICE_RANGE,
    'kubelet-client-certificate': files.kubelet.cert,
    'kubelet-client-key': files.kubelet.key,
    'kubelet-preferred-address-types': 'InternalDNS,InternalIP',
    ...(disablesWatchList && {'feature-gates': 'WatchList=false'}),
    'allow-privileged': true,
    'disable-admission-plugins': disabledPlugins.join(','),
    'enable-priority-and-fairness': false,
    profiling: false,
    'audit-policy-file': files.auditPolicy,
    'audit-log-path': files.auditLog,
    'audit-log-mode': 'blocking',
    // In megabytes. Zero would mean the default, which rotates at 100.
    'audit-log-maxsize': 1_000_000,
    ...extraFlags,
  });
}

export async function waitForApiServer(components: Components, cluster: Cluster): Promise<void> {
  // The first namespaces are made in the background, and may come after readiness.
  for (const path of ['/readyz', '/api/v1/namespaces/default', '/api/v1/namespaces/kube-system']) {
    await components.waitFor('the API server', (signal) => cluster.request('GET', path, {signal}).then(() => true));
  }
}
