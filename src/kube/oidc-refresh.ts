import type {RequestInit} from 'undici';
import * as z from 'zod/mini';
import {rememberCredential} from '../model/conceal.js';
import {readPem} from './pem.js';
import {webFetch} from './web-fetch.js';

const TIMEOUT_MS = 30_000;

const text = z.optional(z.string());
const replySchema = z.object({token_endpoint: text, id_token: text, refresh_token: text, error: text});

/** An auth provider's `config`. */
export type OidcConfig = Record<string, string | undefined>;

/**
 * Gives the keys to change. As in kubectl, only the API server validates the ID token. A library that did so here
 * would throw away the new refresh token with it, once the old one had been used up.
 */
export async function refreshedTokens(config: OidcConfig): Promise<OidcConfig> {
  const {'idp-issuer-url': issuer = '', 'client-id': id = '', 'client-secret': secret = ''} = config;
  const {'refresh-token': token = '', 'idp-certificate-authority-data': data} = config;
  for (const each of [token, secret]) rememberCredential(each);
  const ca = await readPem("identity provider's certificate authority", data, config['idp-certificate-authority']);
  const ask = async (url: string, init: RequestInit = {}): Promise<z.infer<typeof replySchema>> => {
    const response = await webFetch(url, {...init, signal: AbortSignal.timeout(TIMEOUT_MS)}, process.env, ca);
    const {data: reply = {}} = replySchema.safeParse(await response.json().catch(() => ({})));
    return response.ok ? reply : {error: reply.error ?? `${new URL(url).host} answered ${response.status}`};
  };

  const found = await ask(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`);
  const {token_endpoint: endpoint} = found;
  if (!endpoint) throw new Error(found.error ?? 'the issuer names no token endpoint');
  const post = (more: object, headers = {}): ReturnType<typeof ask> => {
    const body = new URLSearchParams({grant_type: 'refresh_token', refresh_token: token, ...more});
    return ask(endpoint, {method: 'POST', headers: {accept: 'application/json', ...headers}, body});
  };
  // Providers differ in where they want the client's secret, so kubectl tries both places.
  let reply = await post({}, {authorization: `Basic ${btoa([id, secret].map(encodeURIComponent).join(':'))}`});
  if (reply.error !== undefined) reply = await post({client_id: id, ...(secret && {client_secret: secret})});
  if (reply.error !== undefined) throw new Error(reply.error);
  return {'id-token': reply.id_token ?? config['id-token'], 'refresh-token': reply.refresh_token ?? token};
}
