import {once} from 'node:events';
import {lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:https';
import type {AddressInfo} from 'node:net';
import {text} from 'node:stream/consumers';
import {expect, onTestFinished, test} from 'vitest';
import {stringify} from 'yaml';
import {loopbackCertificate} from '../../src/kube/certificate.js';
import {kubectl} from '../support/control-plane.js';
import {connected, folderWith} from './fake-server.js';

const encoded = (part: object) => Buffer.from(JSON.stringify(part)).toString('base64url');

/** An identity provider whose refresh tokens work once. At any other path it gives back the bearer token. */
async function loggedIn({
  rotates = true,
  isBasic = false,
  format = (config: object) => `# Mine\n${stringify(config)}`,
} = {}) {
  const {ca, cert, key} = await loopbackCertificate();
  const issued: string[] = [];
  const tokenFor = (seconds: number) => {
    const now = Math.floor(Date.now() / 1000);
    const claims = {iss: url, aud: ['cli', 'other'], sub: `me${issued.length}`, iat: now, exp: now + seconds};
    return `${encoded({alg: 'RS256'})}.${encoded(claims)}.c2ln`;
  };
  const replyTo = (path: string, form: URLSearchParams, authorization = ''): [number, object] => {
    if (path.includes('openid-configuration')) return [200, {issuer: url, token_endpoint: `${url}/token`}];
    if (path !== '/token') return [200, {token: authorization.replace('Bearer ', '')}];
    const isRight =
      (isBasic ? authorization === `Basic ${btoa('cli:shh')}` : form.get('client_secret') === 'shh') &&
      form.get('refresh_token') === `r${rotates ? issued.length : 0}`;
    if (!isRight) return [400, {error: 'invalid_grant'}];
    issued.push(tokenFor(3600));
    const refresh = rotates && {refresh_token: `r${issued.length}`};
    return [200, {access_token: 'a', token_type: 'bearer', id_token: issued.at(-1), ...refresh}];
  };
  const server = createServer({cert, key}, (request, response) => {
    void text(request).then((body) => {
      const [code, reply] = replyTo(request.url!, new URLSearchParams(body), request.headers.authorization);
      response.writeHead(code, {'content-type': 'application/json'}).end(JSON.stringify(reply));
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url: string = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;

  const data = Buffer.from(ca).toString('base64');
  const config = {
    ...{'idp-issuer-url': url, 'idp-certificate-authority-data': data, 'client-id': 'cli', 'client-secret': 'shh'},
    ...{'id-token': tokenFor(-60), 'refresh-token': 'r0'},
  };
  const path = folderWith({
    real: format({
      'current-context': 'c',
      clusters: [{name: 'c', cluster: {server: url, 'certificate-authority-data': data}}],
      users: [{name: 'other'}, {name: 'u', user: {'auth-provider': {name: 'oidc', config}}}],
      contexts: [{name: 'c', context: {cluster: 'c', user: 'u'}}],
    }),
  });
  symlinkSync(path('real'), path('config'));
  let printed = '';
  const terminal = {interactive: false, write: (line: string) => (printed += line)};
  const connect = async () => {
    const cluster = await connected({kubeconfig: path('config'), terminal});
    return async () => (await cluster.request<{token: string}>('GET', '/echo')).token;
  };
  return {path, issued, connect, printed: () => printed, saved: () => readFileSync(path('real'), 'utf8')};
}

test.each([
  ['YAML', undefined],
  ['JSON', (config: object) => JSON.stringify(config, null, 2)],
])('a refreshed token is saved in %s, where kubectl and other runs find it', async (_, format) => {
  const {path, issued, connect} = await loggedIn({format});
  const [first, second] = [await connect(), await connect()];
  expect([await first(), await first(), await second()]).toEqual([issued[0], issued[0], issued[0]]);
  const {stdout} = await kubectl(['get', '--raw', '/echo', '--kubeconfig', path('config')]);
  expect([JSON.parse(stdout).token]).toEqual(issued);
  expect(readdirSync(path())).toEqual(['config', 'real']);
});

test.each([
  [true, 'r1'],
  [false, 'r0'],
])('the file keeps its link, mode and comments, and a refresh token that works (%#)', async (rotates, expected) => {
  const {path, connect, saved} = await loggedIn({rotates, isBasic: rotates});
  await (
    await connect()
  )();
  expect(saved()).toMatch(new RegExp(`^# Mine\\n[^]*refresh-token: ${expected}\\n`));
  expect([lstatSync(path('config')).isSymbolicLink(), statSync(path('real')).mode & 0o777]).toEqual([true, 0o700]);
});

test('a JSON kubeconfig stays JSON when it gains a key', async () => {
  const format = (config: object) =>
    JSON.stringify(config, (key, value) => (key === 'id-token' ? undefined : value), 2);
  const {issued, connect, saved} = await loggedIn({format});
  const tokenSent = await connect();
  await tokenSent();
  expect([JSON.parse(saved()).users[1].user['auth-provider'].config['id-token']]).toEqual(issued);
});

test('a kubeconfig that has gone costs only the saving', async () => {
  const {path, issued, connect, printed} = await loggedIn();
  const tokenSent = await connect();
  rmSync(path('real'));
  expect([await tokenSent()]).toEqual(issued);
  expect(printed()).toContain('could not be saved');
});

test('a locked file is left alone, and the run goes on', async () => {
  const {path, issued, connect, printed, saved} = await loggedIn();
  const before = saved();
  writeFileSync(path('config.lock'), '');
  expect([await (await connect())()]).toEqual(issued);
  expect(printed()).toMatch(/could not be saved.*config\.lock/);
  expect([saved(), readdirSync(path())]).toEqual([before, ['config', 'config.lock', 'real']]);
  await expect((await connect())()).rejects.toThrow('Cannot refresh the OIDC token: invalid_grant. Log in again.');
});
