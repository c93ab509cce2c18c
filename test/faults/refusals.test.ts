import {once} from 'node:events';
import {readFileSync} from 'node:fs';
import {request} from 'node:https';
import {afterAll, beforeAll, expect, test} from 'vitest';
import {loopbackCertificate} from '../../src/kube/certificate.js';
import {startTap, type Tap} from '../../src/tap/tap.js';
import {useControlPlane} from '../support/control-plane.js';

const plane = useControlPlane({controllers: 'none'});
let tap: Tap;
beforeAll(async () => {
  tap = await startTap(plane.cluster, {onWrite: () => {}});
});
afterAll(() => tap.close());

function read(kubeconfig: string) {
  const {clusters, users} = JSON.parse(readFileSync(kubeconfig, 'utf8'));
  const {server, 'certificate-authority-data': ca} = clusters[0].cluster;
  return {server, ca: atob(ca), token: users[0].user.token as string};
}

const maps = '/api/v1/namespaces/default/configmaps';
const json = {'content-type': 'application/json'};
const webSocket = {
  connection: 'Upgrade',
  upgrade: 'websocket',
  origin: 'https://localhost',
  'sec-websocket-version': '13',
  'sec-websocket-key': btoa('0123456789abcdef'),
};
const requests = [
  {what: 'a health check', path: '/healthz', allowed: 200},
  {what: 'a list', path: maps, allowed: 200},
  {what: 'a watch', path: `${maps}?watch=true`, allowed: 200},
  {what: 'an upgrade', path: `${maps}?watch=true`, headers: webSocket, allowed: 101},
  {what: 'a write', path: maps, headers: json, body: '{"metadata": {"generateName": "a"}}', allowed: 201},
];

test.each(['tap', 'API server'].flatMap((endpoint) => requests.map((each) => ({endpoint, ...each}))))(
  'the $endpoint takes $what only with its own token',
  async ({endpoint, path, headers, body, allowed}) => {
    const both = [read(tap.kubeconfig), read(plane.kubeconfig)];
    const [own, other] = endpoint === 'tap' ? both : both.toReversed();
    const {server, ca, token} = own!;
    const status = async (bearer?: string, tls = {}) => {
      const sent = request(server + path, {
        method: body ? 'POST' : 'GET',
        headers: {...headers, ...(bearer !== undefined && {authorization: `Bearer ${bearer}`})},
        agent: false,
        ca,
        ...tls,
      }).end(body);
      const [reply] = await Promise.race([once(sent, 'response'), once(sent, 'upgrade')]);
      reply.on('error', () => {}).socket.destroy();
      return reply.statusCode;
    };
    const {cert, key} = await loopbackCertificate('O=system:masters, CN=admin');
    const wrong = [undefined, '', token.slice(0, -1), `${token}0`, other!.token];
    const refused = await Promise.all([...wrong.map((bearer) => status(bearer)), status(undefined, {cert, key})]);
    expect(refused).toEqual(refused.map(() => 401));
    expect(await status(token)).toBe(allowed);
  },
);
