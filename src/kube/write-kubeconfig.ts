import {rm, writeFile} from 'node:fs/promises';
import {rememberCredential} from '../model/conceal.js';

export interface KubeconfigFields {
  /** The name of the context, the cluster and the user. */
  name: string;
  server: string;
  /** PEM. */
  ca: string;
  token: string;
  /** Defaults to `default`. If the kubeconfig had none, a client in a Pod would use the Pod's namespace. */
  namespace?: string;
}

/** Writes a kubeconfig that only its owner can read. */
export async function writeKubeconfig(
  path: string,
  {name, server, ca, token, namespace = 'default'}: KubeconfigFields,
): Promise<void> {
  rememberCredential(token);
  const config = {
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    clusters: [{name, cluster: {server, 'certificate-authority-data': Buffer.from(ca).toString('base64')}}],
    users: [{name, user: {token}}],
    contexts: [{name, context: {cluster: name, user: name, namespace}}],
  };
  // The mode applies only to a new file.
  await rm(path, {force: true});
  await writeFile(path, `${JSON.stringify(config, null, 2)}\n`, {mode: 0o600, flag: 'wx'});
}
