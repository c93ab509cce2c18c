import {readFile} from 'node:fs/promises';
import {rememberCredential} from '../history/conceal.js';
import {messageOf, UserError} from '../user-error.js';
import type {Endpoint} from './endpoint.js';
import {runExecPlugin} from './exec-plugin.js';
import type {UserConfig} from './kubeconfig.js';

export interface Credential {
  authorization?: string;
  cert?: string | Buffer;
  key?: string | Buffer;
  /** Epoch ms. */
  expires?: number;
}

/** Tokens in files are rotated in place. */
const REREAD_MS = 60_000;

/** Fetches a credential once, however many requests wait for it, and again when it expires or is refused. */
export class Credentials {
  #current?: Credential;
  #pending?: Promise<Credential>;

  constructor(private readonly fetch: () => Promise<Credential>) {}

  get(): Promise<Credential> {
    if (this.#current && Date.now() < (this.#current.expires ?? Infinity)) return Promise.resolve(this.#current);
    return (this.#pending ??= this.fetch()
      .then((credential) => {
        rememberCredential(credential.authorization?.replace(/^\w+ /, '') ?? '');
        return (this.#current = credential);
      })
      .finally(() => (this.#pending = undefined)));
  }

  /** A late 401 for an old credential must not discard its successor. */
  refused(credential: Credential): void {
    if (this.#current === credential) this.#current = undefined;
  }
}

export async function credentialsFor(
  {url, cluster, user}: Endpoint,
  authority: Buffer | undefined,
  signal: AbortSignal,
): Promise<Credentials> {
  // Like kubectl, send nothing secret in the clear.
  if (url.protocol !== 'https:') return new Credentials(() => Promise.resolve({}));

  const cert = await readPem('client certificate', user['client-certificate-data'], user['client-certificate']);
  const key = await readPem('client key', user['client-key-data'], user['client-key']);
  if (cert && !key) throw new UserError('The client certificate has no key. Set client-key or pass --client-key.');

  const {exec, 'auth-provider': provider} = user;
  if (provider && !user.token && !user.tokenFile) {
    const authorize = await authProvider(provider);
    return new Credentials(async () => ({cert, key, authorization: await authorize(), expires: Date.now() + 1000}));
  }
  return new Credentials(async () => {
    const authorization = await staticAuthorization(user);
    if (exec && !authorization && !cert) return runExecPlugin(exec, cluster, authority, signal);
    return {cert, key, authorization, expires: user.tokenFile ? Date.now() + REREAD_MS : undefined};
  });
}

async function staticAuthorization({
  token,
  tokenFile,
  username,
  password = '',
}: UserConfig): Promise<string | undefined> {
  if (tokenFile) {
    const content = await readFile(tokenFile, 'utf8').catch((error: unknown) => {
      if (!token) throw new UserError(`Cannot read the token file: ${messageOf(error)}`);
      return '';
    });
    if (content.trim()) return `Bearer ${content.trim()}`;
    if (!token) throw new UserError(`The token file ${tokenFile} is empty. Log in again.`);
  }
  if (token) return `Bearer ${token.trim()}`;
  return username && `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}

/** OIDC is the one auth provider that kubectl still has. Its client is large and rarely needed, so it loads late. */
async function authProvider(provider: NonNullable<UserConfig['auth-provider']>): Promise<() => Promise<string>> {
  if (provider.name !== 'oidc') {
    throw new UserError(
      `kubectl no longer has the "${provider.name}" auth provider. Use its credential plugin instead.`,
    );
  }
  const {OpenIDConnectAuth} = await import('@kubernetes/client-node/dist/oidc_auth.js');
  const oidc = new OpenIDConnectAuth();
  const user = {name: 'oidc', authProvider: {name: 'oidc', config: {...provider.config}}};
  return async () => {
    const headers: Record<string, string> = {};
    try {
      await oidc.applyAuthentication(user, {headers});
    } catch (error) {
      throw new UserError(`Cannot refresh the OIDC token: ${messageOf(error)}. Log in again.`);
    }
    if (!headers.Authorization) throw new UserError('The OIDC token is missing or has expired. Log in again.');
    return headers.Authorization;
  };
}

export async function readPem(what: string, base64?: string, path?: string): Promise<Buffer | undefined> {
  if (base64) return Buffer.from(base64, 'base64');
  if (!path) return undefined;
  try {
    return await readFile(path);
  } catch (error) {
    throw new UserError(`Cannot read the ${what}: ${messageOf(error)}`);
  }
}
