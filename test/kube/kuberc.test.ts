import {existsSync} from 'node:fs';
import {expect, test} from 'vitest';
import {allowedCommand} from '../../src/kube/kuberc.js';
import {kubectl} from '../support/control-plane.js';
import {folderWith} from './fake-server.js';

const preference = (text: string) => `apiVersion: kubectl.config.k8s.io/v1beta1\nkind: Preference\n${text}\n`;
const allowing = (entry: string) =>
  preference(`credentialPluginPolicy: Allowlist\ncredentialPluginAllowlist:\n  - ${entry}`);
const DENY = preference('credentialPluginPolicy: DenyAll');

function check(kuberc: string | undefined, command: string, more = {}) {
  const path = folderWith({'bin/login': '', 'other/login': '', ...(kuberc !== undefined && {'.kube/kuberc': kuberc})});
  const env = {HOME: path(), PATH: path('bin'), ...more};
  return allowedCommand(command.replace('~', path()), undefined, env).then((each) => each.replace(path(), '~'));
}

test.each([
  [undefined, 'login', 'login'],
  ['', 'login', 'login'],
  [preference('aliases: []'), 'login', 'login'],
  ['aliases: []\n---\nkind: Other', 'login', 'login'],
  [preference('credentialPluginPolicy: AllowAll'), 'login', 'login'],
  [allowing('name: login'), 'login', '~/bin/login'],
  [allowing('command: login'), '~/bin/login', '~/bin/login'],
])('%j lets %s run', async (kuberc, command, expected) => {
  expect(await check(kuberc, command)).toBe(expected);
});

test.each([
  [DENY, 'login', /does not allow the credential plugin login.*DenyAll/],
  [`\ufeff${DENY.replaceAll('\n', '\r\n')}`, 'login', /does not allow/],
  [`---\n---\n${DENY}`, 'login', /does not allow/],
  [allowing('command: login'), '~/other/login', /add it to credentialPluginAllowlist/],
  [allowing('command: absent'), 'absent', /was not found/],
  [preference('credentialPluginPolicy: Allowlist'), 'login', /must have both/],
  [preference('credentialPluginPolicy: denyall'), 'login', /wrong value at credentialPluginPolicy/],
  [preference('CredentialPluginPolicy: DenyAll'), 'login', /unknown key CredentialPluginPolicy/],
  ['kind: [', 'login', /kuberc/],
])('%j keeps %s from running', async (kuberc, command, message) => {
  await expect(check(kuberc, command)).rejects.toThrow(message);
});

test('KUBERC names the file, or turns it off', async () => {
  expect(await check(DENY, 'login', {KUBERC: 'off'})).toBe('login');
  expect(await check(DENY, 'login', {HOME: '/dev/null'})).toBe('login');
  await expect(check(undefined, 'login', {KUBERC: '/absent/kuberc'})).rejects.toThrow(/Cannot read the kuberc/);
});

test.each([{KUBERC: 'off'}, {KUBECTL_KUBERC: 'false'}])('%j does not silently overrule --kuberc', async (env) => {
  await expect(allowedCommand('login', folderWith({deny: DENY})('deny'), env)).rejects.toThrow('Remove one of them');
});

test('a watch runs no plugin that --kuberc denies', async () => {
  const exec = {apiVersion: 'client.authentication.k8s.io/v1', command: 'touch', args: ['ran']};
  const path = folderWith({
    deny: DENY,
    config: {
      'current-context': 'c',
      clusters: [{name: 'c', cluster: {server: 'https://127.0.0.1:1'}}],
      users: [{name: 'u', user: {exec}}],
      contexts: [{name: 'c', context: {cluster: 'c', user: 'u'}}],
    },
  });
  const watch = (...flags: string[]) =>
    kubectl(['reconcile-watch', 'pods', '--kubeconfig', 'config', ...flags], {cwd: path(), env: {HOME: path()}});
  expect(await watch('--kuberc', 'deny')).toMatchObject({code: 2, stderr: expect.stringMatching(/does not allow/)});
  expect(existsSync(path('ran'))).toBe(false);
  await watch();
  expect(existsSync(path('ran'))).toBe(true);
});
