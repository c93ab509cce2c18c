import {OpenIDConnectAuth} from '@kubernetes/client-node/dist/oidc_auth.js';
import {messageOf, UserError} from '../model/user-error.js';
import type {Credential} from './credential-cache.js';
import type {Terminal} from './exec-plugin.js';
import type {UserSource} from './kubeconfig.js';
import {refreshedTokens, type OidcConfig} from './oidc-refresh.js';
import {savedProviderConfig, saveProviderConfig} from './provider-config.js';

/** As in kubectl, a token counts as expired a little early. */
const EARLY_MS = 10_000;

/** The tokens of the kubeconfig's `oidc` auth provider. A refresh token may work only once, so new ones are saved. */
export class OidcTokens {
  constructor(
    private config: OidcConfig,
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
    const saved = this.source && (await savedProviderConfig(this.source).catch(() => undefined));
    if (saved && expiryOf(saved) > expiryOf(this.config)) this.config = saved;
  }

  async #refresh(): Promise<void> {
    if (!['idp-issuer-url', 'client-id', 'refresh-token'].every((key) => this.config[key]))
      throw new UserError('The OIDC token is missing or has expired. Log in again.');
    const tokens = await refreshedTokens(this.config).catch((error: unknown) => {
      throw new UserError(`Cannot refresh the OIDC token: ${messageOf(error)}. Log in again.`);
    });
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

function expiryOf({'id-token': token = ''}: OidcConfig): number {
  try {
    return (OpenIDConnectAuth.expirationFromToken(token) ?? Infinity) * 1000 - EARLY_MS;
  } catch {
    throw new UserError("The kubeconfig's id-token is not a JSON Web Token. Log in again.");
  }
}
