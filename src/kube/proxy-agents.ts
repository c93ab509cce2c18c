import type {Agent, AgentOptions} from 'node:http';
import type {RequestOptions} from 'node:https';
import type {Duplex} from 'node:stream';
// Static imports: in the bundle, a dynamic import of a CommonJS package has no named exports.
import {HttpProxyAgent, HttpsProxyAgent} from 'hpagent';
import {SocksProxyAgent} from 'socks-proxy-agent';

export function socksAgent(proxy: URL, options: AgentOptions): Agent {
  // kubectl lets the proxy resolve host names under both socks5 and socks5h.
  return new SocksProxyAgent(proxy.href.replace(/^socks5:/, 'socks5h:'), options);
}

/** Reaches the server through an HTTP proxy's CONNECT. `secure` is for an HTTPS server. */
export function tunnelAgent(proxy: URL, secure: boolean, options: AgentOptions): Agent {
  return secure ? new TlsTunnelAgent({...options, proxy}) : new HttpProxyAgent({...options, proxy});
}

/** As in kubectl, an HTTPS proxy's certificate is checked by the cluster's settings. */
class TlsTunnelAgent extends HttpsProxyAgent {
  /** A field of hpagent, which reads it for each CONNECT. */
  declare proxyRequestOptions: RequestOptions;

  override createConnection(options: RequestOptions, done?: (error: Error | null, socket: Duplex) => void) {
    this.proxyRequestOptions = {ca: options.ca, rejectUnauthorized: options.rejectUnauthorized};
    return super.createConnection(options, done);
  }
}
