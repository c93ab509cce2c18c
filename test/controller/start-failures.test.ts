import {expect, it} from 'vitest';
import {nextStepFor} from '../../src/controller/start-failures.js';

it.each([
  ['open /tmp/k8s-webhook-server/serving-certs/tls.crt: no such file or directory', 'certificate', '{certs}'],
  [
    'unable to find leader election namespace: not running in-cluster, please specify LeaderElectionNamespace',
    'leader election',
    '--leader-elect=false',
  ],
  [
    'unable to load in-cluster configuration, KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT must be defined',
    'in-cluster config',
    '{kubeconfig}',
  ],
  ['open /var/run/secrets/kubernetes.io/serviceaccount/namespace: no such file or directory', 'namespace file', 'flag'],
  ['listen tcp :8081: bind: address already in use', 'port', 'taken'],
  ['java.net.BindException: Address already in use', 'port', 'taken'],
  ['{"error":"no matches for kind \\"Widget\\" in version \\"example.com/v1\\""}', 'CRD', 'serve Widget'],
  ['Error: ProxyProtocolDisabled { proxy_url: http://proxy.test:3128/ }', 'proxy', 'env -u HTTPS_PROXY'],
  ['WATCH_NAMESPACE must be set', 'variable', 'WATCH_NAMESPACE'],
  ["KeyError: 'REGION'", 'variable', 'REGION'],
  ['missing required variable OPERATOR_IMAGE', 'variable', 'OPERATOR_IMAGE'],
  [
    'widgets.example.com is forbidden: User "system:serviceaccount:a:b" cannot list resource "widgets" in API group "example.com" at the cluster scope',
    'RBAC',
    'system:serviceaccount:a:b may not list widgets.example.com.',
  ],
  ['open /packages/a.json: no such file or directory', 'file', '/packages/a.json'],
])('%s', (line, cause, words) => {
  expect(nextStepFor(['starting', line, 'exit status 1'])).toEqual({cause, nextStep: expect.stringContaining(words)});
});

it('goes by the last cause, and guesses none', () => {
  expect(nextStepFor(['A_B is not set, using the default', 'bind: address already in use'])?.cause).toBe('port');
  expect(nextStepFor(['attempting to acquire leader lease', 'panic: nil map'])).toBeUndefined();
});
