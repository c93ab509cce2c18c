import http, {type OutgoingHttpHeaders} from 'node:http';
import https from 'node:https';
import {isIP} from 'node:net';
import {checkServerIdentity, createSecureContext, type PeerCertificate} from 'node:tls';
import {UserError} from '../model/user-error.js';
import type {Cluster} from './cluster.js';
import type {Credential} from './credential-cache.js';
import {credentialsFor} from './credentials.js';
import type {Endpoint} from './endpoint.js';
import type {Terminal} from './exec-plugin.js';
import {impersonation} from './impersonation.js';
import {readPem} from './pem.js';
import {agentFor, hostOf, proxyFor} from './proxy.js';

export type Transport = Pick<Cluster, 'server' | 'open' | 'dropIdle' | 'close'> & {
  /** The server, and the proxy if there is one, for messages. */
  route: string;
};

/** Sockets, TLS and identity for one server. */
export async function transportTo(endpoint: Endpoint, userAgent: string, terminal?: Terminal): Promise<Transport> {
  const {url, cluster, user} = endpoint;
  const closed = new AbortController();
  const ca = await readPem(
    'certificate authority',
    cluster['certificate-authority-data'],
    cluster['certificate-authority'],
  );
  const credentials = await credentialsFor(endpoint, ca, {terminal, signal: closed.signal});
  const proxy = proxyFor(url, cluster['proxy-url'], process.env);
  const agent = await agentFor(url, proxy);
  const prefix = url.pathname.replace(/\/+$/, '');
  const server = url.origin + prefix;
  const expectedName = cluster['tls-server-name'] ?? hostOf(url);
  const base: https.RequestOptions = {
    agent,
    protocol: url.protocol,
    host: hostOf(url),
    port: url.port || undefined,
    ca,
    rejectUnauthorized: !cluster['insecure-skip-tls-verify'],
    // SNI cannot carry an address, so the name to verify is passed separately.
    servername: isIP(expectedName) ? '' : expectedName,
    checkServerIdentity: (_host: string, certificate: PeerCertificate) =>
      checkServerIdentity(expectedName, certificate),
  };
  const identity = impersonation(user);
  const checked = new WeakSet<Credential>();
  const live = new Set<http.ClientRequest>();
  const dropIdle = (): void => {
    for (const socket of Object.values(agent.freeSockets).flat()) socket?.destroy();
  };

  return {
    server,
    route: proxy ? `${server} (through the proxy ${proxy.host})` : server,

    async open(method, pathAndQuery, given) {
      const credential = await credentials.get();
      if (closed.signal.aborted) throw new UserError(`The connection to ${server} is closed.`);
      if (!checked.has(credential)) checked.add(validated(credential));

      const headers: OutgoingHttpHeaders = {'user-agent': userAgent};
      for (const [name, value] of Object.entries(given)) if (value !== undefined) headers[name.toLowerCase()] = value;
      // The tap passes on its client's headers. Its Host and Authorization were meant for the tap, not for this server.
      delete headers.host;
      delete headers.authorization;
      Object.assign(headers, identity, credential.authorization && {authorization: credential.authorization});

      const options = {
        ...base,
        method,
        path: prefix + pathAndQuery,
        headers,
        cert: credential.cert,
        key: credential.key,
      };
      const request = (url.protocol === 'https:' ? https : http).request(options);
      live.add(request);
      let reply: http.IncomingMessage | undefined;
      request.once('response', (response) => {
        reply = response;
        if (response.statusCode === 401) credentials.invalidate(credential);
      });
      request.once('close', () => {
        live.delete(request);
        if (!reply?.complete) dropIdle();
      });
      return request;
    },

    dropIdle,

    close() {
      closed.abort();
      for (const request of live) request.on('error', () => undefined).destroy();
      agent.destroy();
    },
  };
}

/**
 * Node would throw its own, obscure errors for a bad token or key, some of them from inside a proxy agent's callback.
 */
function validated(credential: Credential): Credential {
  const {authorization = '', cert, key} = credential;
  if (/[^\x20-\x7e]/.test(authorization)) {
    throw new UserError('The token contains a line break or another character that HTTP cannot carry. Copy it again.');
  }
  try {
    if (cert) createSecureContext({cert, key});
  } catch {
    throw new UserError('The client certificate and key are not a matching PEM pair. Check them in the kubeconfig.');
  }
  return credential;
}
