import {spawn} from 'node:child_process';
import {isatty} from 'node:tty';
import * as z from 'zod/mini';
import {parseYaml} from '../files/bounded-yaml.js';
import {UserError} from '../model/user-error.js';
import type {Credential} from './credential-cache.js';
import type {ClusterConfig, ExecConfig} from './kubeconfig.js';

const STDERR_FD = 2;

const text = z.nullish(z.string());
const outputSchema = z.object({
  status: z.object({token: text, clientCertificateData: text, clientKeyData: text, expirationTimestamp: text}),
});

/** The user's terminal, for a credential plugin that prompts or prints a login link. */
export interface Terminal {
  /** Whether stdin is a terminal that the plugin may read. */
  interactive: boolean;
  /** Gets the plugin's stderr, unless the plugin may prompt and stderr is a terminal: then it writes there directly. */
  write(text: string): void;
}

export interface PluginOptions {
  terminal?: Terminal;
  signal: AbortSignal;
}

/** Asks a credential plugin, such as a cloud's login command, for a token or a client certificate. */
export async function runExecPlugin(
  exec: ExecConfig,
  cluster: ClusterConfig,
  authority: Buffer | undefined,
  {terminal, signal}: PluginOptions,
): Promise<Credential> {
  const interactive = exec.interactiveMode !== 'Never' && terminal?.interactive === true;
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
    // Outside a terminal, stderr is piped so that the caller can escape CI commands in it.
    const child = spawn(exec.command, exec.args ?? [], {
      env,
      signal,
      stdio: [interactive ? 'inherit' : 'ignore', 'pipe', interactive && isatty(STDERR_FD) ? 'inherit' : 'pipe'],
    });
    let stdout = '';
    child.stderr?.setEncoding('utf8').on('data', (chunk: string) => terminal?.write(chunk));
    child.stdout?.setEncoding('utf8').on('data', (chunk: string) => (stdout += chunk));
    child.on('error', ({code, message}: NodeJS.ErrnoException) => {
      const why = code === 'ENOENT' ? `was not found. ${exec.installHint ?? 'Install it.'}` : `did not run: ${message}`;
      reject(new UserError(`The kubeconfig's credential plugin ${exec.command} ${why}`));
    });
    // The child's `close` event may never come, because a browser that the plugin opened can keep its stderr open.
    const stdoutClosed = new Promise((done) => child.stdout?.on('close', done));
    child.on('exit', (code, killedBy) => {
      if (code === 0) return void stdoutClosed.then(() => resolve(stdout));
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
