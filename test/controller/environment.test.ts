import {expect, it} from 'vitest';
import {fillIn} from '../../src/controller/command-line.js';
import {environmentFor} from '../../src/controller/environment.js';

it.each([
  'KUBERNETES_MASTER',
  'KUBERNETES_SERVICE_HOST',
  'KUBERNETES_AUTH_TRYKUBECONFIG',
  'KUBERNETES_AUTH_TOKEN',
  'KUBERNETES_DISABLE_AUTOCONFIG',
  'KUBERNETES_CERTS_CA_FILE',
  'KUBERNETES_IMPERSONATE_USERNAME',
  'QUARKUS_KUBERNETES_CLIENT_API_SERVER_URL',
  'KUBE_RS_DEBUG_OVERRIDE_URL',
  'PYKUBE_KUBERNETES_SERVICE_HOST',
  'HELM_KUBEAPISERVER',
])('drops %s', (name) => {
  const kept = {KUBERNETES_CLUSTER_DOMAIN: 'a', KUBERNETES_NAMESPACE: 'b', GOPROXY: 'off'};
  expect(environmentFor('/tap', {...kept, [name]: 'x', KUBECONFIG: '/own'}, 'java')).toEqual({
    ...kept,
    KUBECONFIG: '/tap',
  });
});

it('drops the same settings from among the options of a JVM', () => {
  const JAVA_TOOL_OPTIONS = `-Xmx1g -Dkubernetes.master=a "-Dkubeconfig=/b c" -Dhttps.proxy='d e' -Dkubernetes.auth.tryKubeConfig=false -Dname="f g"`;
  const options = environmentFor('/tap', {JAVA_TOOL_OPTIONS}, 'java').JAVA_TOOL_OPTIONS;
  expect(options?.replace(/ +/g, ' ')).toBe('-Xmx1g -Dname="f g"');
});

it.each([
  [{HTTPS_PROXY: 'x'}, '127.0.0.1'],
  [{all_proxy: 'x', no_proxy: '.test'}, '.test,127.0.0.1'],
  [{HTTP_PROXY: 'x', NO_PROXY: '*'}, '*'],
])('keeps %j, and exempts the tap', (env, exempt) => {
  expect(environmentFor('/tap', env, 'make')).toEqual({...env, NO_PROXY: exempt, no_proxy: exempt, KUBECONFIG: '/tap'});
});

it('gives the proxy to Cargo, and not to the program that it runs', () => {
  const {CARGO_HTTP_PROXY, HTTPS_PROXY, https_proxy} = environmentFor('/tap', {https_proxy: 'x'}, '/usr/bin/cargo');
  expect([CARGO_HTTP_PROXY, HTTPS_PROXY, https_proxy]).toEqual(['x', undefined, undefined]);
});

it('fills in the placeholders of a command', () => {
  const filled = fillIn(['m', '{args}', '--dir={certs}', '{kubeconfig}'], '/tap', {args: ['-a', 'b c'], certs: '/tls'});
  expect(filled).toEqual(['m', '-a', 'b c', '--dir=/tls', '/tap']);
  expect(() => fillIn(['m', '{args}'], '/tap')).toThrow(/no operator was found/);
  expect(() => fillIn(['m', '{certs}'], '/tap')).toThrow(/no operator or webhook/);
  expect(() => fillIn(['sh', '-c', 'm {args}'], '/tap', {args: []})).toThrow(/a word of its own/);
});

it("leaves a shell's variables alone", () => {
  const command = ['sh', '-c', 'm ${args} --dir=${certs}'];
  expect([fillIn(command, '/tap'), fillIn(command, '/tap', {args: [], certs: '/tls'})]).toEqual([command, command]);
});
