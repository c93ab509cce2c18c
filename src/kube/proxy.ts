import http from 'node:http';
import https from 'node:https';
import {BlockList, isIP} from 'node:net';
import {rememberCredential} from '../model/conceal.js';
import {UserError} from '../model/user-error.js';

/** The proxy that kubectl would use: the cluster's own, else the environment's, which never applies to loopback. */
export function proxyFor(server: URL, configured: string | undefined, env: NodeJS.ProcessEnv): URL | undefined {
  if (configured) return parseProxy(configured, 'proxy-url');
  const variable = server.protocol === 'https:' ? 'HTTPS_PROXY' : 'HTTP_PROXY';
  const proxy = env[variable] || env[variable.toLowerCase()];
  if (!proxy) return undefined;
  const exempt = ['localhost', '127.0.0.0/8', '::1/128', ...(env.NO_PROXY || env.no_proxy || '').split(',')];
  return exempt.some((pattern) => covers(pattern.trim().toLowerCase(), server))
    ? undefined
    : parseProxy(proxy, variable);
}

export async function agentFor(server: URL, proxy: URL | undefined): Promise<http.Agent> {
  const options = {keepAlive: true, keepAliveMsecs: 15_000};
  const secure = server.protocol === 'https:';
  if (!proxy) return secure ? new https.Agent(options) : new http.Agent(options);
  // A controller inherits HTTPS_PROXY, and may print it.
  rememberCredential(proxy.password);
  const {socksAgent, tunnelAgent} = await import('./proxy-agents.js');
  return proxy.protocol.startsWith('socks') ? socksAgent(proxy, options) : tunnelAgent(proxy, secure, options);
}

/** Without the brackets of an IPv6 address. */
export function hostOf(url: URL): string {
  return url.hostname.replace(/^\[|\]$/g, '');
}

function parseProxy(address: string, source: string): URL {
  const full = address.includes('://') ? address : `http://${address}`;
  const hasBadEscape = /%(?![\da-f]{2})/i.test(full);
  if (/^(https?|socks5h?):/.test(full) && URL.canParse(full) && !hasBadEscape) return new URL(full);
  throw new UserError(`${source} is not an http, https or socks5 URL. In a password, write symbols as %XX.`);
}

/** One NO_PROXY entry: `*`, a CIDR range, or an address or domain with an optional port. */
function covers(pattern: string, server: URL): boolean {
  const host = hostOf(server);
  if (pattern === '*' || pattern === host) return true;
  const [, network = '', bits] = /^(.+)\/(\d+)$/.exec(pattern) ?? [];
  if (bits !== undefined) {
    const version = isIP(network);
    if (version === 0 || version !== isIP(host) || Number(bits) > (version === 4 ? 32 : 128)) return false;
    const family = version === 4 ? 'ipv4' : 'ipv6';
    const range = new BlockList();
    range.addSubnet(network, Number(bits), family);
    return range.check(host, family);
  }
  const [, name, port] = /^\*?(.+?)(?::(\d+))?$/.exec(pattern) ?? [];
  if (name === undefined) return false;
  if (port !== undefined && port !== (server.port || (server.protocol === 'https:' ? '443' : '80'))) return false;
  return server.hostname === name || server.hostname.endsWith(name.startsWith('.') ? name : `.${name}`);
}
