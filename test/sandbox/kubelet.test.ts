import {once} from 'node:events';
import {readFile} from 'node:fs/promises';
import {get} from 'node:https';
import {dirname, join} from 'node:path';
import {beforeAll, describe, expect, test} from 'vitest';
import {WebSocket} from 'ws';
import {parse} from 'yaml';
import type {Exec} from '../../src/sandbox/sandbox.js';
import {until, useControlPlane} from '../support/control-plane.js';

const long = 'é0123456789'.repeat(20_000);
const plane = useControlPlane({
  controllers: 'none',
  execReplies: [
    {command: 'ctl status', stdout: 'running\n', stderr: 'deprecated\n'},
    {command: 'ctl', stderr: 'no such command\n', exitCode: 64},
    {command: 'dump', stdout: long},
  ],
});
const execs: Exec[] = [];

beforeAll(async () => {
  plane.sandbox.onExec((exec) => execs.push(exec));
  await plane.kubectl(['run', 'db', '--image=db']);
  await plane.kubectl(['wait', '--for=condition=Ready', 'pod/db']);
});

// These are client-go's two executors.
describe.each([
  ['SPDY', 'false'],
  ['WebSocket', 'true'],
])('kubectl exec over %s', (_, KUBECTL_REMOTE_COMMAND_WEBSOCKETS) => {
  const exec = (args: string[], input?: string) =>
    plane.kubectl(['exec', 'db', ...args], {input, env: {KUBECTL_REMOTE_COMMAND_WEBSOCKETS}});

  test('succeeds with no output, and is reported', async () => {
    expect(await exec(['--', 'sh', '-c', 'a & b'])).toEqual({code: 0, stdout: '', stderr: ''});
    const command = ['sh', '-c', 'a & b'];
    expect(execs.at(-1)).toEqual({namespace: 'default', pod: 'db', container: 'db', command, replied: false});
  });

  test('gets the first reply that its words contain', async () => {
    expect(await exec(['--', '/bin/ctl', 'status'])).toEqual({code: 0, stdout: 'running\n', stderr: 'deprecated\n'});
    expect(execs.at(-1)?.replied).toBe(true);
    expect(await exec(['--', 'ctl', 'stop'])).toEqual({
      code: 64,
      stdout: '',
      stderr: expect.stringMatching(/^no such command\n/),
    });
  });

  test('gets a long reply whole, while it sends input', async () => {
    expect(await exec(['-i', '--', 'dump'], 'input\n')).toMatchObject({code: 0, stdout: long});
  });

  test('needs the permission', async () => {
    await plane.kubectl(['create', 'role', 'reader', '--verb=get', '--resource=pods']);
    await plane.kubectl(['create', 'rolebinding', 'reader', '--role=reader', '--user=reader']);
    const before = execs.length;
    expect(await exec(['--as=reader', '--', 'ls'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('pods/exec'),
    });
    expect(execs).toHaveLength(before);
  });
});

describe('an exec over WebSocket that the API server passes on, as from the Python and Java clients', () => {
  async function exec(query: string, protocol = 'v4.channel.k8s.io') {
    const {clusters, users} = parse(await readFile(plane.kubeconfig, 'utf8'));
    const socket = new WebSocket(`${plane.cluster.server}/api/v1/namespaces/default/pods/db/exec?${query}`, protocol, {
      ca: Buffer.from(clusters[0].cluster['certificate-authority-data'], 'base64'),
      headers: {authorization: `Bearer ${users[0].user.token}`},
    });
    const channels: Record<number, string> = {};
    socket.on('message', (data: Buffer) => (channels[data[0]!] = (channels[data[0]!] ?? '') + String(data.slice(1))));
    const [closeCode] = await once(socket, 'close');
    return {closeCode, stdout: channels[1], stderr: channels[2], status: JSON.parse(channels[3]!)};
  }

  test('gets the streams that it asked for, and the exit code', async () => {
    expect(await exec('command=ctl&command=status&stdout=true')).toEqual({
      closeCode: 1000,
      stdout: 'running\n',
      status: {metadata: {}, status: 'Success'},
    });
    expect(await exec('command=ctl&stderr=true')).toMatchObject({
      stderr: 'no such command\n',
      status: {reason: 'NonZeroExitCode', details: {causes: [{reason: 'ExitCode', message: '64'}]}},
    });
  });

  test.each(['v4.channel.k8s.io', 'v5.channel.k8s.io'])('has one output with a terminal, in %s', async (protocol) => {
    expect(await exec('command=ctl&command=status&stdin=true&stdout=true&tty=true', protocol)).toMatchObject({
      stdout: 'running\ndeprecated\n',
      status: {status: 'Success'},
    });
  });

  test('is refused in a version that has no exit code', async () => {
    await expect(exec('command=ls&stdout=true', 'channel.k8s.io')).rejects.toThrow(/400/);
  });
});

test('logs are empty, and what needs a container is refused with the reason', async () => {
  expect(await plane.kubectl(['logs', 'db'])).toEqual({code: 0, stdout: '', stderr: ''});
  expect(await plane.kubectl(['logs', 'db', '--follow'])).toEqual({code: 0, stdout: '', stderr: ''});
  expect(await plane.kubectl(['attach', 'db'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('runs no containers'),
  });
});

test('the node answers only a client with the certificate', async () => {
  const {status: node} = await plane.cluster.request<any>('GET', '/api/v1/nodes/sandbox');
  const url = `https://127.0.0.1:${node.daemonEndpoints.kubeletEndpoint.Port}/containerLogs/default/db/db`;
  const [ca, cert, key] = await Promise.all(
    ['kubelet-ca.crt', 'kubelet.crt', 'kubelet.key'].map((name) => readFile(join(dirname(plane.kubeconfig), name))),
  );
  const status = async (tls) => (await once(get(url, {...tls, agent: false}), 'response'))[0].resume().statusCode;
  expect(await status({ca, cert, key})).toBe(200);
  await expect(status({ca})).rejects.toThrow();
});

describe('with no built-in controllers', () => {
  test('a claim still binds, grows and goes', async () => {
    const claims = '/api/v1/namespaces/default/persistentvolumeclaims';
    const resources = (storage) => ({requests: {storage}});
    const body = {metadata: {name: 'data'}, spec: {accessModes: ['ReadWriteOnce'], resources: resources('1Gi')}};
    const status = async () => (await plane.cluster.request<any>('GET', `${claims}/data`)).status;
    await plane.cluster.request('POST', claims, {body});
    await until(async () => (await status()).phase === 'Bound');
    await plane.cluster.request('PATCH', `${claims}/data`, {body: {spec: {resources: resources('2Gi')}}});
    await until(async () => (await status()).capacity.storage === '2Gi');
    await plane.cluster.request('DELETE', `${claims}/data`);
    await until(async () => (await plane.cluster.request<any>('GET', '/api/v1/persistentvolumes')).items.length === 0);
    expect((await plane.cluster.request<any>('GET', claims)).items).toEqual([]);
  });
});
