import {Agent, fetch, Pool, ProxyAgent, type RequestInit, type Response} from 'undici';
import {rememberCredential} from '../model/conceal.js';
import {proxyFor} from './proxy.js';

/**
 * For any server but the API server. It takes the proxy that kubectl would, for each host that it is redirected to. It
 * rejects with the first cause, since fetch's own error says only "fetch failed".
 */
export function webFetch(url: URL | string, init: RequestInit, env: NodeJS.ProcessEnv, ca?: Buffer): Promise<Response> {
  const dispatcher = new Agent({
    factory(origin) {
      const proxy = proxyFor(new URL(origin), undefined, env);
      if (!proxy) return new Pool(origin, {connect: {ca}});
      const {href, username, password} = proxy;
      rememberCredential(password);
      const login = Buffer.from([username, password].map(decodeURIComponent).join(':')).toString('base64');
      return new ProxyAgent({
        uri: href.replace(/^socks5h:/, 'socks5:'),
        // By itself it sends no login that lacks a password.
        token: username ? `Basic ${login}` : undefined,
        // Many proxies allow a tunnel only to port 443, so plain HTTP is sent to them as it is.
        proxyTunnel: false,
        requestTls: {ca},
      });
    },
  });
  return fetch(url, {...init, dispatcher}).catch((error: unknown) => {
    throw firstCauseOf(error);
  });
}

function firstCauseOf(error: unknown): unknown {
  return error instanceof Error && error.cause ? firstCauseOf(error.cause) : error;
}
