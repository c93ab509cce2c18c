import {once} from 'node:events';
import {mkdtemp, rm, writeFile} from 'node:fs/promises';
import {createServer, type AddressInfo} from 'node:net';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, beforeAll, expect, test} from 'vitest';
import {kubectl, useControlPlane, type KubectlResult} from '../support/control-plane.js';

const plane = useControlPlane();
const scratch = await mkdtemp(join(tmpdir(), 'completion-'));
afterAll(() => rm(scratch, {recursive: true, force: true}));

beforeAll(async () => {
  const create = (path: string, name: string) => plane.cluster.request('POST', path, {body: {metadata: {name}}});
  await create('/api/v1/namespaces', 'shop');
  for (const name of ['web', 'worker']) await create('/api/v1/namespaces/shop/configmaps', name);
  for (const name of ['odd:plain', 'odd $(words)'])
    await create('/apis/rbac.authorization.k8s.io/v1/clusterroles', name);
});

/** The words offered, then the directive. */
function wordsOf({code, stdout, stderr}: KubectlResult) {
  expect(code).toBe(0);
  // Those lines are kubectl's own.
  expect(stderr.replace(/^(\[Debug\]|Completion ended with directive).*\n/gm, '')).toBe('');
  return stdout
    .trimEnd()
    .split('\n')
    .map((line) => line.split('\t')[0])
    .join(' ');
}

test.each([
  ['reconcile s', 'stress sandbox :4'],
  ['reconcile watch --until', '--until-converged :4'],
  ['reconcile-stress --no-s', '--no-shrink :4'],
  ['reconcile-check -o js', 'json jsonl :4'],
  ['reconcile-check --allow path-d', 'path-dependent :4'],
  ['reconcile explain path-d', 'path-dependent :4'],
  ['reconcile-stress --scenario=burst,fl', 'burst,flip :4'],
  ['reconcile-stress -f ', ':0'],
  ['reconcile-check ', ':0'],
  ['reconcile sandbox --assets ', ':16'],
  ['reconcile-watch widgets -- ./', ':0'],
  ['reconcile nonsense ', ':4'],
  ['reconcile-watch dep', ':4'],
])('with no cluster, "%s" gives "%s"', async (line, expected) => {
  expect(wordsOf(await kubectl(['__complete', ...line.split(' ')]))).toBe(expected);
});

test.each([
  ['-watch', '-n sh', 'shop :4'],
  ['-watch', 'deplo', 'deployments.apps :4'],
  ['-watch', 'sts', 'sts :4'],
  ['-stress', 'deplo', 'deployments.apps/ :6'],
  ['-stress', '-nshop cm/w', 'cm/web cm/worker :4'],
  ['-stress', '--namespace=shop --with cm/we', 'cm/web :4'],
  ['-stress', '--sandbox -n shop cm/w', ':4'],
  [' watch', '-n shop configmaps web w', 'worker :4'],
  ['-watch', '-A cm/wo', 'cm/worker :4'],
  ['-watch', 'cm/w', ':4'],
  ['-watch', 'clusterroles odd', 'odd:plain :4'],
  ['-watch', 'nonsense/', ':4'],
  ['-watch', '--as nobody -n shop cm/w', ':4'],
])('"reconcile%s %s" gives "%s"', async (command, line, expected) => {
  // A busy machine must not meet the deadline.
  const words = `__complete reconcile${command} --request-timeout=60s ${line}`.split(' ');
  expect(wordsOf(await plane.kubectl(words))).toBe(expected);
});

test('a mute server and a noisy credential plugin give nothing, and contexts still complete', async () => {
  const mute = createServer((socket) => socket.resume().on('error', () => {})).listen(0, '127.0.0.1');
  await once(mute, 'listening');
  const server = `https://127.0.0.1:${(mute.address() as AddressInfo).port}`;
  const exec = {apiVersion: 'client.authentication.k8s.io/v1', command: 'sh', args: ['-c', 'echo log in >&2; exit 1']};
  const file = join(scratch, 'kubeconfig');
  await writeFile(
    file,
    JSON.stringify({
      clusters: [{name: 'mute', cluster: {server}}],
      users: [
        {name: 'noisy', user: {exec}},
        {name: 'plain', user: {token: 'none'}},
      ],
      contexts: ['noisy', 'plain'].map((name) => ({name, context: {cluster: 'mute', user: name}})),
    }),
  );
  const offered = async (...words: string[]) =>
    wordsOf(await kubectl(['__complete', 'reconcile-watch', '--kubeconfig', file, ...words]));
  try {
    expect(await offered('--request-timeout=60s', '--context', '')).toBe('noisy plain :4');
    expect(await offered('--context', 'plain', '')).toBe(':4');
    expect(await offered('--request-timeout=60s', '--context', 'noisy', '')).toBe(':4');
  } finally {
    mute.close();
  }
});
