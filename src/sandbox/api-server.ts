import {execFile} from 'node:child_process';
import {promisify} from 'node:util';
import type {Cluster} from '../kube/cluster.js';
import type {Binaries} from './binary-folder.js';
import type {Components} from './components.js';
import type {Files} from './files.js';
import type {Ports} from './ports.js';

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
    // Every local user can reach loopback, so both ports demand a certificate.
    'client-cert-auth': true,
    'trusted-ca-file': files.etcd.ca,
    'cert-file': files.etcd.cert,
    'key-file': files.etcd.key,
    'peer-client-cert-auth': true,
    'peer-trusted-ca-file': files.etcd.ca,
    'peer-cert-file': files.etcd.cert,
    'peer-key-file': files.etcd.key,
    // A lone member still waits for an election.
    'heartbeat-interval': 20,
    'election-timeout': 100,
    ...((await canSkipFsync(etcd)) && {'unsafe-no-fsync': true}),
  });
}

export async function startApiServer(
  components: Components,
  {apiServer}: Binaries,
  files: Files,
  ports: Ports,
  extraFlags: Record<string, string> = {},
): Promise<void> {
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
    'service-cluster-ip-range': '10.96.0.0/16',
    'allow-privileged': true,
    // Pods needn't wait for a ServiceAccount, and nothing would lift a new node's not-ready taint.
    'disable-admission-plugins': 'ServiceAccount,TaintNodesByCondition',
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

async function canSkipFsync(etcd: string): Promise<boolean> {
  // Not every version's help lists the flag, but those without it refuse it.
  return promisify(execFile)(etcd, ['--unsafe-no-fsync', '--version'], {
    env: {ETCD_UNSUPPORTED_ARCH: process.arch},
    timeout: 30_000,
  }).then(
    () => true,
    () => false,
  );
}
