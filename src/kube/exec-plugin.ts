import {spawn} from 'node:child_process';
import * as z from 'zod/mini';
import {parseYaml} from '../bounded-yaml.js';
import {UserError} from '../user-error.js';
import type {Credential} from './credentials.js';
import type {ClusterConfig, ExecConfig} from './kubeconfig.js';

const text = z.nullish(z.string());
const outputSchema = z.object({
  status: z.object({token: text, clientCertificateData: text, clientKeyData: text, expirationTimestamp: text}),
});

/** Asks a credential plugin, such as a cloud's login command, for a token or a client certificate. */
export async function runExecPlugin(
  exec: ExecConfig,
  cluster: ClusterConfig,
  authority: Buffer | undefined,
  signal: AbortSignal,
): Promise<Credential> {
  const interactive = exec.interactiveMode !== 'Never' && process.stdin.isTTY === true;
  if (exec.interactiveMode === 'Always' && !interactive) {
    throw new UserError(`The credential plugin ${exec.command} needs a terminal (its interactiveMode is Always).`);
  }
  const info = {
    kind: 'ExecCredential',
    apiVersion: exec.apiVersion,
    spec: {interactive, cluster: exec.provideClusterInfo ? clusterInfo(cluster, authority) : undefined},
  };
  const env = {
    ...process.env,
    ...Object.fromEntries((exec.env ?? []).map(({name, value = ''}) => [name, value])),
    KUBERNETES_EXEC_INFO: JSON.stringify(info),
  };
  const output = await new Promise<string>((resolve, reject) => {
    // Its stderr is the user's, since that is where it prints a login link.
    const child = spawn(exec.command, exec.args ?? [], {
      env,
      signal,
      stdio: [interactive ? 'inherit' : 'ignore', 'pipe', 'inherit'],
    });
    let stdout = '';
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => (stdout += chunk));
    child.on('error', ({code, message}: NodeJS.ErrnoException) => {
      const why = code === 'ENOENT' ? `was not found. ${exec.installHint ?? 'Install it.'}` : `did not run: ${message}`;
      reject(new UserError(`The kubeconfig's credential plugin ${exec.command} ${why}`));
    });
    child.on('close', (code, killedBy) => {
      if (code === 0) return resolve(stdout);
      const how = killedBy ?? `exit code ${code}`;
      reject(new UserError(`The kubeconfig's credential plugin ${exec.command} failed (${how}). Log in again.`));
    });
  });
  const credential = parse(output);
  if (credential) return credential;
  throw new UserError(`The credential plugin ${exec.command} printed no ExecCredential with a token or a certificate.`);
}

function clusterInfo(cluster: ClusterConfig, authority: Buffer | undefined): object {
  return {
    server: cluster.server,
    'tls-server-name': cluster['tls-server-name'],
    'insecure-skip-tls-verify': cluster['insecure-skip-tls-verify'],
    'certificate-authority-data': authority?.toString('base64'),
    'proxy-url': cluster['proxy-url'],
    'disable-compression': cluster['disable-compression'],
    config: cluster.extensions?.find(({name}) => name === 'client.authentication.k8s.io/exec')?.extension,
  };
}

/** Parse errors are dropped because they would quote the output, which may hold a token. */
function parse(output: string): Credential | undefined {
  try {
    const {status} = outputSchema.parse(parseYaml(output, 'The output'));
    if (!status.token && !(status.clientCertificateData && status.clientKeyData)) return undefined;
    return {
      authorization: status.token ? `Bearer ${status.token}` : undefined,
      cert: status.clientCertificateData || undefined,
      key: status.clientKeyData || undefined,
      expires: status.expirationTimestamp ? Date.parse(status.expirationTimestamp) : undefined,
    };
  } catch {
    return undefined;
  }
}
