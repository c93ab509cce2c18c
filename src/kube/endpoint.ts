import {existsSync, readFileSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {UserError} from '../model/user-error.js';
import {loadKubeconfig, type ClusterConfig, type Kubeconfig, type UserConfig, type UserSource} from './kubeconfig.js';

/** kubectl's connection flags. */
export interface Overrides {
  kubeconfig?: string;
  kuberc?: string;
  context?: string;
  cluster?: string;
  user?: string;
  namespace?: string;
  server?: string;
  token?: string;
  as?: string;
  asGroup?: string[];
  asUid?: string;
  certificateAuthority?: string;
  clientCertificate?: string;
  clientKey?: string;
  insecureSkipTlsVerify?: boolean;
  tlsServerName?: string;
}

/** Which server to talk to, and as whom. */
export interface Endpoint {
  context: string;
  namespace: string;
  url: URL;
  cluster: ClusterConfig;
  user: UserConfig;
  userSource?: UserSource;
  /** What --kuberc names. */
  kuberc?: string;
}

type Choice = Omit<Endpoint, 'url' | 'namespace'> & {namespace?: string};

const SERVICE_ACCOUNT = '/var/run/secrets/kubernetes.io/serviceaccount';

/** Flags, then the kubeconfig, then the Pod's service account. Unlike kubectl, it never tries localhost:8080. */
export async function findEndpoint(
  flags: Overrides,
  env: NodeJS.ProcessEnv = process.env,
  serviceAccount: string = SERVICE_ACCOUNT,
): Promise<Endpoint> {
  const config = await loadKubeconfig(flags.kubeconfig, env);
  let choice = fromKubeconfig(config, flags);
  const pod = inCluster(env, serviceAccount);
  if (pod && !choice.cluster.server && !flags.server && !choice.context) choice = pod;

  const cluster = overrideCluster(choice.cluster, flags);
  if (!cluster.server) throw new UserError(whyNoServer(config, choice.context));
  const user = overrideUser(choice.user, flags);
  rejectConflictingSettings(cluster, user);
  const url = serverUrl(cluster.server, cluster, user);
  // As in kubectl, the Pod's namespace applies even to a context for another cluster.
  const namespace = flags.namespace || choice.namespace || pod?.namespace || 'default';
  return {
    context: choice.context || url.host,
    namespace,
    url,
    cluster,
    user,
    userSource: choice.userSource,
    kuberc: flags.kuberc,
  };
}

function fromKubeconfig(config: Kubeconfig, flags: Overrides): Choice {
  const name = flags.context || config.currentContext;
  if (name && config.found.length === 0) throw new UserError(whyNoServer(config, name));
  const context = name ? required('context', config.contexts, name) : {};
  return {
    context: name ?? '',
    namespace: context.namespace,
    cluster: flags.cluster
      ? required('cluster', config.clusters, flags.cluster)
      : (config.clusters.get(context.cluster ?? '') ?? {}),
    user: flags.user ? required('user', config.users, flags.user) : (config.users.get(context.user ?? '') ?? {}),
    userSource: config.userSources.get(flags.user || (context.user ?? '')),
  };
}

function required<Value>(what: string, entries: Map<string, Value>, name: string): Value {
  const entry = entries.get(name);
  if (entry) return entry;
  const known = entries.size > 0 ? `Choose one with --${what}: ${[...entries.keys()].join(', ')}.` : 'It has none.';
  throw new UserError(`The kubeconfig has no ${what} "${name}". ${known}`);
}

function inCluster(env: NodeJS.ProcessEnv, folder: string): Choice | undefined {
  const {KUBERNETES_SERVICE_HOST: host, KUBERNETES_SERVICE_PORT: port} = env;
  const tokenFile = join(folder, 'token');
  if (!host || !port || !existsSync(tokenFile)) return undefined;
  const namespaceFile = join(folder, 'namespace');
  const mounted = existsSync(namespaceFile) ? readFileSync(namespaceFile, 'utf8').trim() : '';
  return {
    context: 'in-cluster',
    namespace: env.POD_NAMESPACE || mounted,
    cluster: {
      server: `https://${host.includes(':') ? `[${host}]` : host}:${port}`,
      'certificate-authority': join(folder, 'ca.crt'),
    },
    user: {tokenFile},
  };
}

function overrideCluster(base: ClusterConfig, flags: Overrides): ClusterConfig {
  const cluster = {...base};
  if (flags.server) cluster.server = flags.server;
  // The kubeconfig's tls-server-name does not apply to a server that --server names.
  if (flags.server || flags.tlsServerName) cluster['tls-server-name'] = flags.tlsServerName || undefined;
  if (flags.certificateAuthority || flags.insecureSkipTlsVerify) {
    cluster['certificate-authority'] = flags.certificateAuthority ? resolve(flags.certificateAuthority) : undefined;
    cluster['certificate-authority-data'] = undefined;
    cluster['insecure-skip-tls-verify'] = flags.insecureSkipTlsVerify || undefined;
  }
  return cluster;
}

function overrideUser(base: UserConfig, flags: Overrides): UserConfig {
  const user = {...base};
  if (flags.token) Object.assign(user, {token: flags.token, tokenFile: undefined});
  if (flags.clientCertificate) {
    user['client-certificate'] = resolve(flags.clientCertificate);
    user['client-certificate-data'] = undefined;
  }
  if (flags.clientKey) Object.assign(user, {'client-key': resolve(flags.clientKey), 'client-key-data': undefined});
  if (flags.as) user.as = flags.as;
  if (flags.asUid) user['as-uid'] = flags.asUid;
  if (flags.asGroup?.length) user['as-groups'] = flags.asGroup;
  if (!user.as && (user['as-uid'] || user['as-groups']?.length)) {
    throw new UserError('Impersonating a group or a UID needs a user too. Add --as.');
  }
  return user;
}

/** kubectl rejects the same pairs of settings. */
function rejectConflictingSettings(cluster: ClusterConfig, user: UserConfig): void {
  const authority = cluster['certificate-authority'] ?? cluster['certificate-authority-data'];
  const pairs = {
    'A certificate authority and insecure-skip-tls-verify': [authority, cluster['insecure-skip-tls-verify']],
    'certificate-authority and its -data': [cluster['certificate-authority'], cluster['certificate-authority-data']],
    'client-certificate and its -data': [user['client-certificate'], user['client-certificate-data']],
    'client-key and its -data': [user['client-key'], user['client-key-data']],
    'A token and a username': [user.token, user.username],
    'exec and auth-provider': [user.exec, user['auth-provider']],
  };
  const [names] = Object.entries(pairs).find(([, settings]) => settings.every(Boolean)) ?? [];
  if (names) throw new UserError(`${names} are both set. Remove one.`);
}

function serverUrl(server: string, cluster: ClusterConfig, user: UserConfig): URL {
  const wantsTls =
    cluster['certificate-authority'] ??
    cluster['certificate-authority-data'] ??
    user['client-certificate'] ??
    user['client-certificate-data'] ??
    cluster['insecure-skip-tls-verify'];
  const full = server.includes('://') ? server : `${wantsTls ? 'https' : 'http'}://${server}`;
  if (/^https?:/i.test(full) && URL.canParse(full)) return new URL(full);
  throw new UserError(`The server address "${server.replace(/[^/]*@/, '')}" is not a URL like https://HOST:PORT.`);
}

function whyNoServer({searched, found, contexts}: Kubeconfig, context: string): string {
  if (found.length === 0) {
    const where = searched.length > 0 ? ` at ${searched.join(' or ')}` : '';
    return `No kubeconfig was found${where}. Pass --kubeconfig or set KUBECONFIG.`;
  }
  if (context) return `The context "${context}" names no cluster with a server. Fix it, or pass --context or --server.`;
  const files = found.join(', ');
  return contexts.size === 0
    ? `The kubeconfig ${files} has no contexts. Pass another with --kubeconfig.`
    : `The kubeconfig ${files} has no current context. Choose one with --context: ${[...contexts.keys()].join(', ')}.`;
}
