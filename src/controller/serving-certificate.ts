import {existsSync} from 'node:fs';
import {mkdir, symlink, writeFile} from 'node:fs/promises';
import {dirname, join} from 'node:path';
import type {KubeObject} from '../model/object.js';
import type {Certificate} from '../kube/certificate.js';
import {pathUnder} from './mounts.js';
import {mountsOf, refOfProjection, type FindData, type OperatorPod} from './pod.js';

/** Where controller-runtime looks, when TMPDIR is /tmp. */
export const CERTS_PATH = '/tmp/k8s-webhook-server/serving-certs';

const TLS_NAME = /cert|tls|webhook|admission/i;
const USUAL_KEYS = ['ca.crt', 'tls.crt', 'tls.key'];

export interface CertificateMount {
  secret: string;
  mountPath: string;
  keys: string[];
}

/** The mounts that are for a serving certificate. `issued` are the Secrets that cert-manager would make. */
export function certificateMounts(pod: OperatorPod, issued: string[]): CertificateMount[] {
  return mountsOf(pod).flatMap(({mountPath, projections}) =>
    projections.flatMap((projection) => {
      const {kind, name = ''} = refOfProjection(projection) ?? {};
      if (kind !== 'Secret' || !(issued.includes(name) || TLS_NAME.test(`${name} ${mountPath}`))) return [];
      return {secret: name, mountPath, keys: projection.secret?.items.map(({key}) => key) ?? []};
    }),
  );
}

/** A Secret with the run's certificate for each of these mounts that would be empty. */
export function secretsFor(mounts: CertificateMount[], find: FindData, certificate: Certificate): KubeObject[] {
  const names = new Set(mounts.map(({secret}) => secret).filter((name) => !isFilled(name, find)));
  return [...names].map((name) => {
    const keys = [...USUAL_KEYS, ...mounts.flatMap((mount) => (mount.secret === name ? mount.keys : []))];
    const stringData = Object.fromEntries(keys.map((key) => [key, partFor(key, certificate)]));
    return {apiVersion: 'v1', kind: 'Secret', metadata: {name}, stringData};
  });
}

export function isFilled(name: string, find: FindData): boolean {
  return [...(find({kind: 'Secret', name})?.values() ?? [])].some(({length}) => length > 0);
}

/** Puts the run's certificate in controller-runtime's folder. */
export async function writeCertificate(root: string, certificate: Certificate): Promise<void> {
  await mkdir(pathUnder(root, CERTS_PATH), {recursive: true});
  for (const key of USUAL_KEYS)
    await writeFile(join(pathUnder(root, CERTS_PATH), key), partFor(key, certificate), {mode: 0o600});
}

/** Makes controller-runtime's folder show the operator's own certificate, which it mounts elsewhere. */
export async function linkCertificate(root: string, mounts: CertificateMount[]): Promise<void> {
  const folder = pathUnder(root, CERTS_PATH);
  if (existsSync(folder)) return;
  await mkdir(dirname(folder), {recursive: true});
  const mount = mounts.find(({secret, mountPath}) => /webhook/i.test(`${secret} ${mountPath}`)) ?? mounts[0];
  await (mount ? symlink(pathUnder(root, mount.mountPath), folder) : mkdir(folder));
}

function partFor(key: string, {ca, cert, key: privateKey}: Certificate): string {
  if (/key/i.test(key)) return privateKey;
  return /^ca\b/i.test(key) ? ca : cert;
}
