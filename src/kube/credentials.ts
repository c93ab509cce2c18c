import {readFile} from 'node:fs/promises';
import {decodeText} from '../files/text.js';
import {messageOf, UserError} from '../model/user-error.js';
import {CredentialCache} from './credential-cache.js';
import type {Endpoint} from './endpoint.js';
import {runExecPlugin, type PluginOptions} from './exec-plugin.js';
import type {UserConfig} from './kubeconfig.js';
import {allowedCommand} from './kuberc.js';
import type {OidcTokens} from './oidc.js';
import {readPem} from './pem.js';

/** A token file is read again this often, because its token may be rotated. */
const REREAD_MS = 60_000;

export async function credentialsFor(
  {url, cluster, user, userSource, kuberc}: Endpoint,
  authority: Buffer | undefined,
  pluginOptions: PluginOptions,
): Promise<CredentialCache> {
  // Like kubectl, send no credentials over plain HTTP.
  if (url.protocol !== 'https:') return new CredentialCache(() => Promise.resolve({}));

  const cert = await readPem('client certificate', user['client-certificate-data'], user['client-certificate']);
  const key = await readPem('client key', user['client-key-data'], user['client-key']);
  if (cert && !key) throw new UserError('The client certificate has no key. Set client-key or pass --client-key.');

  const {exec, 'auth-provider': provider} = user;
  if (provider && !user.token && !user.tokenFile) {
    const tokens = await providerTokens(provider, userSource, pluginOptions.terminal);
    return new CredentialCache(async () => ({cert, key, ...(await tokens.get())}));
  }
  return new CredentialCache(async () => {
    const authorization = await staticAuthorization(user);
    if (exec && !authorization && !cert) {
      const command = await allowedCommand(exec.command, kuberc, process.env);
      return runExecPlugin({...exec, command}, cluster, authority, pluginOptions);
    }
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
    const content = await readFile(tokenFile).then(decodeText, (error: unknown) => {
      if (!token) throw new UserError(`Cannot read the token file: ${messageOf(error)}`);
      return '';
    });
    if (content.trim()) return `Bearer ${content.trim()}`;
    if (!token) throw new UserError(`The token file ${tokenFile} is empty. Log in again.`);
  }
  if (token) return `Bearer ${token.trim()}`;
  return username && `Basic ${Buffer.from(`${username}:${password}`).toString('base64')}`;
}

/** OIDC is the one auth provider that kubectl still has. Its client is large and rarely needed, so it loads on demand. */
async function providerTokens(
  {name, config = {}}: NonNullable<UserConfig['auth-provider']>,
  source: Endpoint['userSource'],
  terminal: PluginOptions['terminal'],
): Promise<OidcTokens> {
  if (name !== 'oidc')
    throw new UserError(`kubectl no longer has the "${name}" auth provider. Use its credential plugin instead.`);
  const oidc = await import('./oidc.js');
  return new oidc.OidcTokens(config, source, terminal);
}
