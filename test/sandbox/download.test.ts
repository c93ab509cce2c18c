import {once} from 'node:events';
import {createServer, get} from 'node:http';
import type {AddressInfo} from 'node:net';
import {expect, onTestFinished, test} from 'vitest';
import {findBinaries} from '../../src/sandbox/binaries.js';
import {machine} from './machine.js';

/** It reaches loopback too, but is not exempt from a proxy as 127.0.0.1 is. */
const HOST = '0.0.0.0';

/** A proxy that leads only to the mirror, and refuses every tunnel. */
async function behindProxy() {
  const {env, port} = await machine(undefined, 'darwin-arm64');
  const asked: string[] = [];
  const proxy = createServer(({url = '', headers}, response) => {
    const {host, pathname} = new URL(url);
    asked.push(`${host} ${headers['proxy-authorization']}`);
    get(`http://127.0.0.1:${port}${pathname}`, (reply) =>
      reply.pipe(response.writeHead(reply.statusCode!, reply.headers)),
    );
  }).on('connect', ({url = '', headers}, client) => {
    asked.push(`${url} ${headers['proxy-authorization']}`);
    client.end('HTTP/1.1 403 Forbidden\r\n\r\n');
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => proxy.close().closeAllConnections());
  const address = `http://me:secret@127.0.0.1:${(proxy.address() as AddressInfo).port}`;
  const find = (index: string, more: object) =>
    findBinaries({platform: 'darwin-arm64', env: {...env, KUBECTL_RECONCILE_ENVTEST_INDEX: index, ...more}});
  return {asked, address, find, port, index: `http://${HOST}:${port}/index.yaml`};
}

test.each([
  ['me:secret', 'me:secret'],
  ['token', 'token:'],
  ['me:a%40b', 'me:a@b'],
])('a download goes through the proxy, with the login %s', async (login, sent) => {
  const {asked, address, find, port, index} = await behindProxy();
  expect((await find(index, {HTTP_PROXY: address.replace('me:secret', login)})).version).toBe('1.34.10');
  expect(new Set(asked)).toEqual(new Set([`${HOST}:${port} Basic ${btoa(sent)}`]));
});

test('NO_PROXY exempts a mirror', async () => {
  const {asked, address, find, index} = await behindProxy();
  expect((await find(index, {HTTP_PROXY: address, no_proxy: `example.invalid,${HOST}`})).version).toBe('1.34.10');
  expect(asked).toEqual([]);
});

test("HTTPS goes through HTTPS_PROXY, and its refusal is shown without the proxy's password", async () => {
  const {asked, address, find} = await behindProxy();
  const message = await find(`https://${HOST}:8443/index.yaml`, {HTTPS_PROXY: address}).catch((error) => error.message);
  expect(asked).toEqual([expect.stringContaining(`${HOST}:8443 `)]);
  expect(message).toMatch(/can't reach https:.*Proxy.*403/);
  expect(message).not.toContain('secret');
});
