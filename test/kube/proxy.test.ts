import {expect, test} from 'vitest';
import {proxyFor} from '../../src/kube/proxy.js';

test.each([
  ['https://api.corp.test', '', true],
  ['http://api.corp.test', '', false],
  ['https://127.0.0.1:6443', '', false],
  ['https://[::1]:6443', '', false],
  ['https://localhost:6443', '', false],
  ['https://api.corp.test', '*', false],
  ['https://api.corp.test', 'other.test, CORP.test', false],
  ['https://api.corp.test', '*.corp.test', false],
  ['https://corp.test', '.corp.test', true],
  ['https://notcorp.test', 'corp.test', true],
  ['https://api.corp.test', 'corp.test:443', false],
  ['https://api.corp.test:6443', 'corp.test:443', true],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://192.0.2.7', '198.51.100.0/24,192.0.2.0/99', true],
])('%s with NO_PROXY=%j goes through HTTPS_PROXY: %s', (server, NO_PROXY, proxied) => {
  const proxy = proxyFor(new URL(server), undefined, {HTTPS_PROXY: 'proxy.test:3128', NO_PROXY});
  expect(proxy?.href).toBe(proxied ? 'http://proxy.test:3128/' : undefined);
});

test('proxy-url beats the environment, and a bad one is not quoted', () => {
  const server = new URL('https://127.0.0.1');
  expect(proxyFor(server, 'socks5://proxy.test:1080', {NO_PROXY: '*'})?.host).toBe('proxy.test:1080');
  expect(() => proxyFor(server, 'http://me:100%@proxy.test', {})).toThrow(/write symbols as %XX/);
  expect(() => proxyFor(server, 'ftp://me:hunter2@proxy.test', {})).toThrow(/^proxy-url is not an http, https or/);
});
