import {generateKeyPairSync, randomBytes} from 'node:crypto';
import {writeFile} from 'node:fs/promises';
import {join} from 'node:path';
import {SIMULATED_NODE, TOOL} from '../model/tool.js';
import {loopbackCertificate, type Certificate} from '../kube/certificate.js';
import {writeKubeconfig} from '../kube/write-kubeconfig.js';

const AUDIT_POLICY = {
  apiVersion: 'audit.k8s.io/v1',
  kind: 'Policy',
  omitStages: ['RequestReceived', 'ResponseStarted', 'Panic'],
  rules: [{level: 'Metadata', verbs: ['create', 'update', 'patch', 'delete', 'deletecollection']}],
};

/** Paths, all inside the sandbox's private folder. */
export interface Files {
  serving: Certificate;
  /** etcd's serving certificate, and also the API server's client certificate for etcd. */
  etcd: Certificate;
  /** The simulated kubelet's serving certificate, and also the API server's client certificate for it. */
  kubelet: Certificate;
  etcdData: string;
  serviceAccountKey: string;
  tokens: string;
  auditPolicy: string;
  auditLog: string;
  kubeconfigs: {admin: string; controllers: string; node: string};
}

/** Writes this run's credentials and configuration. */
export async function writeFiles(dir: string, server: string): Promise<Files> {
  const write = async (name: string, content: string) => {
    await writeFile(join(dir, name), content, {mode: 0o600});
    return join(dir, name);
  };
  const writeCertificate = async (name: string, {ca, cert, key}: Certificate) => ({
    ca: await write(`${name}-ca.crt`, ca),
    cert: await write(`${name}.crt`, cert),
    key: await write(`${name}.key`, key),
  });

  const serving = await loopbackCertificate();
  const tokens: string[] = [];
  const addUser = async (user: string, file: string) => {
    const token = randomBytes(32).toString('hex');
    tokens.push(`${token},${user},${user},system:masters\n`);
    await writeKubeconfig(join(dir, file), {name: `${TOOL}-sandbox`, server, ca: serving.ca, token});
    return join(dir, file);
  };
  const kubeconfigs = {
    admin: await addUser('admin', 'kubeconfig'),
    controllers: await addUser('system:kube-controller-manager', 'controllers.kubeconfig'),
    node: await addUser(SIMULATED_NODE, 'node.kubeconfig'),
  };
  const {privateKey} = generateKeyPairSync('ec', {namedCurve: 'P-256'});

  return {
    serving: await writeCertificate('apiserver', serving),
    etcd: await writeCertificate('etcd', await loopbackCertificate()),
    kubelet: await writeCertificate('kubelet', await loopbackCertificate()),
    etcdData: join(dir, 'etcd'),
    serviceAccountKey: await write('service-account.key', privateKey.export({type: 'sec1', format: 'pem'}).toString()),
    tokens: await write('tokens.csv', tokens.join('')),
    auditPolicy: await write('audit-policy.json', JSON.stringify(AUDIT_POLICY)),
    auditLog: await write('audit.log', ''),
    kubeconfigs,
  };
}
