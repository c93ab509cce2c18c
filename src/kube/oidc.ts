import {OpenIDConnectAuth} from '@kubernetes/client-node/dist/oidc_auth.js';
import {customFetch, discovery, refreshTokenGrant, type CustomFetch} from 'openid-client';
import {rememberCredential} from '../model/conceal.js';
import {messageOf, UserError} from '../model/user-error.js';
import type {Credential} from './credential-cache.js';
import type {Terminal} from './exec-plugin.js';
import {loadKubeconfig, type UserSource} from './kubeconfig.js';
import {readPem} from './pem.js';
import {saveProviderConfig} from './save-provider-config.js';
import {webFetch} from './web-fetch.js';

/** As in kubectl, a token counts as expired a little early. */
const EARLY_MS = 10_000;

type Config = Record<string, string | undefined>;

/** The tokens of the kubeconfig's `oidc` auth provider. A refresh token may work only once, so new ones are saved. */
export class OidcTokens {
  constructor(
    private config: Config,
    private readonly source: UserSource | undefined,
    private readonly terminal?: Terminal,
  ) {}

  async get(): Promise<Credential> {
    // kubectl, or another run, may have refreshed them since the file was read.
    if (expiryOf(this.config) <= Date.now()) await this.#takeSaved();
    if (expiryOf(this.config) <= Date.now()) await this.#refresh();
    return {authorization: `Bearer ${this.config['id-token']}`, expires: expiryOf(this.config)};
  }

  async #takeSaved(): Promise<void> {
    if (!this.source) return;
    const {users} = await loadKubeconfig(this.source.path, {});
    const saved = users.get(this.source.name)?.['auth-provider']?.config;
    if (saved && expiryOf(saved) > expiryOf(this.config)) this.config = saved;
  }

  async #refresh(): Promise<void> {
    const tokens = await newTokens(this.config);
    this.config = {...this.config, ...tokens};
    if (!this.source) return;
    const {path} = this.source;
    await saveProviderConfig(this.source, tokens).catch((error: unknown) => {
      this.terminal?.write(
        `The refreshed OIDC token could not be saved in ${path} (${messageOf(error)}). You may have to log in again after this run.\n`,
      );
    });
  }
}

function expiryOf({'id-token': token = ''}: Config): number {
  try {
    return (OpenIDConnectAuth.expirationFromToken(token) ?? Infinity) * 1000 - EARLY_MS;
  } catch {
    throw new UserError("The kubeconfig's id-token is not a JSON Web Token. Log in again.");
  }
}

async function newTokens(config: Config): Promise<Record<string, string>> {
  const {'idp-issuer-url': issuer, 'client-id': id, 'client-secret': secret, 'refresh-token': refreshToken} = config;
  if (!issuer || !id || !refreshToken) throw new UserError('The OIDC token is missing or has expired. Log in again.');
  for (const each of [refreshToken, secret ?? '']) rememberCredential(each);
  const {'idp-certificate-authority-data': data, 'idp-certificate-authority': file} = config;
  const ca = await readPem("identity provider's certificate authority", data, file);
  const fetch: CustomFetch = (url, init) => webFetch(url, init as never, process.env, ca) as Promise<never>;
  try {
    const provider = await discovery(new URL(issuer), id, secret || undefined, undefined, {[customFetch]: fetch});
    const reply = await refreshTokenGrant(provider, refreshToken);
    if (!reply.id_token) throw new Error('the reply has no id_token');
    return {'id-token': reply.id_token, 'refresh-token': reply.refresh_token ?? refreshToken};
  } catch (error) {
    const {error: code, cause} = error as {error?: string; cause?: unknown};
    const why = code ?? messageOf(cause instanceof Error ? cause : error);
    throw new UserError(`Cannot refresh the OIDC token: ${why}. Log in again.`);
  }
}
