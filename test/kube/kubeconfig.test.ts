import {delimiter} from 'node:path';
import {expect, test} from 'vitest';
import {findEndpoint} from '../../src/kube/endpoint.js';
import {kubectl} from '../support/control-plane.js';
import {folderWith} from './fake-server.js';

const files = {
  'a/config': {
    'current-context': 'a',
    clusters: [{name: 'shared', cluster: {server: 'https://127.0.0.1:1', 'certificate-authority': 'ca.crt'}}],
    users: [{name: 'shared', user: {tokenFile: '../token'}}],
    contexts: [
      {name: 'a', context: {cluster: 'shared', user: 'shared', namespace: 'in-a'}},
      {name: 'across', context: {cluster: 'only-b', user: 'only-b'}},
    ],
  },
  'b/config': {
    'current-context': 'b',
    clusters: [
      {name: 'shared', cluster: {server: 'https://127.0.0.1:2', 'tls-server-name': 'from-b'}},
      {name: 'only-b', cluster: {server: 'https://127.0.0.1:3/prefix'}},
    ],
    users: [
      {name: 'shared', user: {token: 'from-b', as: 'ann'}},
      {name: 'only-b', user: {token: 'only-b', as: 'bo', 'as-groups': ['x', 'y'], 'as-uid': '7'}},
    ],
    contexts: [
      {name: 'a', context: {cluster: 'only-b', user: 'only-b', namespace: 'shadowed'}},
      {name: 'b', context: {cluster: 'shared', user: 'shared'}},
    ],
  },
  'blank/config': 'current-context: ""\nclusters: null\nusers:\ncontexts: []\n',
  'a/ca.crt': '',
  token: 'from-file',
};

test.each([
  {order: 'a b'},
  {order: 'b a'},
  {order: 'missing blank b a b'},
  {order: 'a b', context: 'b'},
  {order: 'a b', context: 'across'},
  {order: 'a', explicit: 'b'},
])('merges as kubectl does: %j', async ({order, context, explicit}) => {
  const path = folderWith(files);
  const env = {KUBECONFIG: order.replace(/\w+ ?/g, (name) => path(`${name.trim()}/config`) + delimiter)};
  const kubeconfig = explicit && path(`${explicit}/config`);
  const flags = [...(context ? ['--context', context] : []), ...(kubeconfig ? ['--kubeconfig', kubeconfig] : [])];
  const {stdout} = await kubectl(['config', 'view', '--minify', '--raw', '-o', 'json', ...flags], {env});
  const theirs = JSON.parse(stdout.replace('"ca.crt"', `"${path('a/ca.crt')}"`).replace('../token', path('token')));

  const ours = await findEndpoint({context, kubeconfig}, env);
  expect(ours.context).toBe(theirs['current-context']);
  expect(ours.namespace).toBe(theirs.contexts[0].context.namespace ?? 'default');
  expect(ours.cluster).toEqual(theirs.clusters[0].cluster);
  expect(ours.user).toEqual(theirs.users[0].user);
});

test('flags beat the kubeconfig', async () => {
  const path = folderWith(files);
  const env = {KUBECONFIG: [path('a/config'), path('b/config')].join(delimiter)};
  const server = 'https://127.0.0.1:9';
  const overridden = await findEndpoint({server, token: 't', namespace: 'n', insecureSkipTlsVerify: true}, env);
  expect(overridden.namespace).toBe('n');
  expect(overridden.cluster).toEqual({server, 'insecure-skip-tls-verify': true});
  expect(overridden.user).toEqual({token: 't'});
  expect(await findEndpoint({cluster: 'only-b', user: 'only-b', asGroup: ['z']}, env)).toMatchObject({
    cluster: {server: 'https://127.0.0.1:3/prefix'},
    user: {as: 'bo', 'as-groups': ['z']},
    namespace: 'in-a',
  });
});

test('uses the home folder, then the service account, then gives up', async () => {
  const path = folderWith({'.kube/config': files['b/config'], 'pod/token': 't', 'pod/namespace': 'mine\n'});
  const inPod = {KUBERNETES_SERVICE_HOST: '::1', KUBERNETES_SERVICE_PORT: '6443'};
  expect(await findEndpoint({}, {...inPod, HOME: path()}, path('pod'))).toMatchObject({context: 'b'});
  expect(await findEndpoint({}, {...inPod, HOME: path('pod')}, path('pod'))).toMatchObject({
    namespace: 'mine',
    cluster: {server: 'https://[::1]:6443', 'certificate-authority': path('pod/ca.crt')},
    user: {tokenFile: path('pod/token')},
  });
  await expect(findEndpoint({}, {HOME: path('pod')}, path('pod'))).rejects.toThrow(/^No kubeconfig was found at/);
});

test.each([
  ['users:\n- user: {token: hunter2\n x: [', {}, /not valid YAML: .* line \d/],
  ['token: *hunter2', {}, /not valid YAML/],
  [`users: ${'['.repeat(100_000)}`, {}, /nested more than/],
  [
    `a0: &a0 hunter2\n${Array.from({length: 60}, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]\n`).join('')}`,
    {},
    /aliases/,
  ],
  ['hunter2', {}, /it is not a map/],
  [{users: [{name: 'u', user: {token: ['hunter2']}}]}, {}, /users.0.user.token is missing or has the wrong type/],
  ['', {}, /has no contexts/],
  [{...files['b/config'], 'current-context': ''}, {}, /no current context.*--context: a, b/],
  [files['b/config'], {context: 'c'}, /no context "c".*a, b/],
  [files['b/config'], {user: 'c'}, /no user "c"/],
  [files['a/config'], {context: 'across'}, /names no cluster with a server/],
  [files['a/config'], {asGroup: ['g']}, /Add --as/],
  [files['a/config'], {server: 'ftp://me:hunter2@host'}, /is not a URL/],
])('explains bad input and quotes no credential (%#)', async (config, flags, message) => {
  const error = await findEndpoint({kubeconfig: folderWith({config})('config'), ...flags}, {}).catch((e) => e);
  expect(error).toMatchObject({name: 'UserError', message: expect.stringMatching(message)});
  expect(error.message).not.toContain('hunter2');
});
