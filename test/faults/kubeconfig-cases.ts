import {stringify} from 'yaml';
import type {Certificate} from '../../src/kube/certificate.js';
import {PATH_PREFIX, PROXY_LOGIN, type Ports} from './routes.js';

/** A name that is not loopback's, so that proxy variables apply to it. Each case has it in a private /etc/hosts. */
export const HOST = 'api.cluster.test';

export interface Given {
  ports: Ports;
  /** Signed the API server's certificate. */
  ca: string;
  /** Signed the gateway's and the TLS proxy's. */
  otherCa: string;
  /** Of the service accounts ann and bob. */
  tokens: {ann: string; bob: string};
  /** Of the user cat, in the group dev. */
  cat: Certificate;
}

export interface SetUp {
  /** In the working folder, which is HOME too. Those in `pod/` are mounted as a Pod's service account. */
  files: Record<string, unknown>;
  /** KUBECONFIG is `config` unless this says otherwise. */
  env?: NodeJS.ProcessEnv;
  flags?: string[];
}

/** How a request differs from ann's, by the main route, in the namespace default; or what a refusal says. */
type Outcome = {route?: string; user?: string; namespace?: string} | RegExp;

/** kubectl's outcome is given only where we mean to differ from it. docs/reference.md lists those. */
type Case = [setUp: SetUp, ours: Outcome, kubectl?: Outcome];

interface Parts {
  cluster?: object;
  user?: object;
  context?: object;
  name?: string;
}

export function cases({ports, ca, otherCa, tokens: {ann, bob}, cat}: Given): Record<string, Case> {
  const [main, other] = [`https://127.0.0.1:${ports.main}`, `https://127.0.0.1:${ports.other}`];
  const config = ({cluster = {}, user = {token: ann}, context = {}, name = 'one'}: Parts = {}) => ({
    apiVersion: 'v1',
    kind: 'Config',
    'current-context': name,
    clusters: [{name, cluster: {server: main, 'certificate-authority-data': btoa(ca), ...cluster}}],
    users: [{name, user}],
    contexts: [{name, context: {cluster: name, user: name, ...context}}],
  });
  const loose = {'ca.crt': ca, 'cat.crt': cat.cert, 'cat.key': cat.key, 'bob.token': `${bob}\n`};
  const one = (parts?: Parts, ...flags: string[]) => ({
    files: {...loose, config: config(parts)},
    flags,
  });
  const withUser = (user: object, ...flags: string[]) => one({user}, ...flags);
  const withCluster = (cluster: object, ...flags: string[]) => one({cluster}, ...flags);
  const asText = (text: string) => ({files: {config: text}});
  const noCa = {'certificate-authority-data': undefined};
  const catData = {'client-certificate-data': btoa(cat.cert), 'client-key-data': btoa(cat.key)};
  const catFiles = {'client-certificate': 'cat.crt', 'client-key': 'cat.key'};
  const catFlags = ['--client-certificate=cat.crt', '--client-key=cat.key'];

  const bobs = {cluster: {server: other}, user: {token: bob}, context: {namespace: 'shop'}};
  const asBob = {route: 'other', user: 'bob', namespace: 'shop'};
  const several = (KUBECONFIG: string, ...flags: string[]) => ({
    files: {
      one: config(),
      two: config({...bobs, name: 'two'}),
      namesake: config(bobs),
      across: {'current-context': 'x', contexts: [{name: 'x', context: {cluster: 'two', user: 'one'}}]},
      empty: '',
      broken: 'users: [',
      '.kube/config': config(bobs),
    },
    env: {KUBECONFIG},
    flags,
  });
  const twice = (key: 'clusters' | 'users' | 'contexts') => ({
    files: {config: {...config(), [key]: [...config()[key], ...config(bobs)[key]]}},
  });

  const v1 = 'client.authentication.k8s.io/v1';
  const reply = (status: object, head = {}) =>
    JSON.stringify({apiVersion: v1, kind: 'ExecCredential', status, ...head});
  const plugin = (exec: object = {}, output = reply({token: bob})) => ({
    exec: {apiVersion: v1, interactiveMode: 'Never', command: 'printf', args: ['%s', output], ...exec},
  });
  const script = (body: string, exec: object = {}, cluster = {}) => ({
    files: {
      'sub/config': config({cluster, user: plugin({command: './bin/login', ...exec})}),
      'sub/bin/login': `#!/bin/sh\n${body}\n`,
    },
    env: {KUBECONFIG: 'sub/config'},
  });

  const named = {server: `https://${HOST}:${ports.main}`, 'tls-server-name': 'localhost'};
  const proxy = `http://127.0.0.1:${ports.proxy}`;
  const loginProxy = (login: string) =>
    `http://${login.split(':').map(encodeURIComponent).join(':')}@127.0.0.1:${ports.loginProxy}`;
  const bothCas = {'certificate-authority-data': btoa(ca + otherCa)};

  const inPod = (files = {}, env = {}, ...flags: string[]) => ({
    files: {'pod/token': bob, 'pod/ca.crt': ca, 'pod/namespace': 'of-pod', ...files},
    env: {KUBERNETES_SERVICE_HOST: '127.0.0.1', KUBERNETES_SERVICE_PORT: String(ports.other), ...env},
    flags,
  });
  const asPod = {route: 'other', user: 'bob', namespace: 'of-pod'};

  return {
    'files: the first current context wins': [several('two:one'), asBob],
    'files: the first to define a name wins': [several('one:namesake'), {}],
    'files: missing, empty and repeated ones are skipped': [several(':missing:empty:namesake::one:namesake'), asBob],
    'files: a context draws on other files': [several('across:one:two'), {route: 'other'}],
    'files: a broken one spoils the rest': [several('one:broken'), /broken is not valid YAML/],
    'files: an empty KUBECONFIG means the home folder': [several(''), asBob],
    'files: --kubeconfig is not merged': [several('one:broken', '--kubeconfig=two'), asBob],
    'files: --kubeconfig must exist': [several('one', '--kubeconfig=missing'), /missing does not exist/],
    'files: a cluster twice in one': [twice('clusters'), /two clusters named "one"/],
    'files: a user twice in one': [twice('users'), /two users named "one"/],
    'files: paths start from the file': [
      {
        files: {
          ...loose,
          'sub/config': config({cluster: {...noCa, 'certificate-authority': '../ca.crt'}, user: {tokenFile: 'token'}}),
          'sub/token': bob,
          token: ann,
        },
        env: {KUBECONFIG: 'sub/config'},
      },
      {user: 'bob'},
    ],
    'files: another kind of object': [{files: {config: {...config(), kind: 'Pod'}}}, /not a valid kubeconfig/],
    'YAML: anchors, merges and a second document': [
      asText(
        `shared: &bob {token: ${bob}}\n${stringify(config({user: {x: 1}})).replace('x: 1', '<<: *bob')}---\nusers: []\n`,
      ),
      {user: 'bob'},
    ],
    'YAML: yes is true': [
      asText(stringify(config({cluster: {...noCa, 'insecure-skip-tls-verify': true}})).replace('true', 'yes')),
      {},
    ],

    'flags: --context': [several('one:two', '--context=two'), asBob],
    'flags: --cluster, --user and -n': [several('two:one', '--cluster=one', '--user=one', '-nlab'), {namespace: 'lab'}],
    'flags: an unknown context': [one({}, '--context=none'), /no context "none"/],
    'flags: --server keeps the credentials': [one({}, `--server=${other}`), {route: 'other'}],
    'flags: no file at all': [
      {files: loose, flags: [`--server=${main}`, '--certificate-authority=ca.crt', `--token=${bob}`]},
      {user: 'bob'},
    ],

    'token: a wrong one': [withUser({token: 'wrong'}), /did not accept your credentials/],
    'token: with a tokenFile': [withUser({token: ann, tokenFile: 'bob.token'}), {user: 'bob'}],
    'token: with a missing tokenFile': [withUser({token: ann, tokenFile: 'missing'}), {}],
    'token: a missing tokenFile alone': [withUser({tokenFile: 'missing'}), /Cannot read the token file/],
    'token: with an empty tokenFile': [
      {files: {config: config({user: {token: ann, tokenFile: 'empty'}}), empty: '\n'}},
      {},
    ],
    'token: --token over a tokenFile': [withUser({tokenFile: 'bob.token'}, `--token=${ann}`), {}, {user: 'bob'}],
    'token: with a password': [withUser({token: ann, username: 'u', password: 'p'}), /A token and a username are both/],
    'token: from the OIDC provider': [
      withUser({'auth-provider': {name: 'oidc', config: {'id-token': bob, 'client-id': 'c', 'idp-issuer-url': other}}}),
      {user: 'bob'},
    ],

    'certificate: as data': [withUser(catData), {user: 'cat'}],
    'certificate: as files, beside a token': [withUser({...catFiles, token: ann}), {user: 'cat'}],
    'certificate: as flags, over data': [
      withUser({'client-certificate-data': btoa('x'), 'client-key-data': btoa('x')}, ...catFlags),
      {user: 'cat'},
      /both specified/,
    ],
    'certificate: as both data and files': [withUser({...catData, ...catFiles}), /client-certificate and its -data/],
    'certificate: with no key': [withUser({'client-certificate': 'cat.crt'}), /has no key/],

    'server: an unknown authority': [withCluster({'certificate-authority-data': btoa(otherCa)}), /Cannot trust/],
    'server: --insecure-skip-tls-verify drops the authority': [
      withCluster({'certificate-authority-data': btoa(otherCa)}, '--insecure-skip-tls-verify'),
      {},
    ],
    'server: insecure, with an authority': [withCluster({'insecure-skip-tls-verify': true}), /both set/],
    'server: an authority as both data and a file': [
      withCluster({'certificate-authority': 'ca.crt'}),
      /certificate-authority and its -data/,
    ],
    'server: tls-server-name': [withCluster(named), {}],
    'server: a name that its certificate lacks': [withCluster({server: named.server}), /for another name/],
    'server: --server drops tls-server-name': [withCluster({'tls-server-name': 'wrong'}, `--server=${main}`), {}],
    'server: a URL with a path': [
      withCluster({...bothCas, server: `https://127.0.0.1:${ports.gateway}${PATH_PREFIX}/`}),
      {route: 'gateway'},
    ],

    'exec: a relative command, with env and arguments': [
      script('[ "$WORD" = "a b" ] && printf "$@"', {env: [{name: 'WORD', value: 'a b'}]}),
      {user: 'bob'},
    ],
    'exec: a certificate': [
      withUser(plugin({}, reply({clientCertificateData: cat.cert, clientKeyData: cat.key}))),
      {user: 'cat'},
    ],
    'exec: provideClusterInfo': [
      script(
        'echo "$KUBERNETES_EXEC_INFO" > exec-info.json; printf "$@"',
        {provideClusterInfo: true},
        {
          ...named,
          'proxy-url': proxy,
          'disable-compression': true,
          extensions: [{name: 'client.authentication.k8s.io/exec', extension: {audience: 'shop'}}],
        },
      ),
      {user: 'bob', route: 'proxy'},
    ],
    'exec: v1beta1': [
      withUser(
        plugin({apiVersion: `${v1}beta1`, interactiveMode: undefined}, reply({token: bob}, {apiVersion: `${v1}beta1`})),
      ),
      {user: 'bob'},
    ],
    'exec: a terminal is needed': [withUser(plugin({interactiveMode: 'Always'})), /needs a terminal/],
    'exec: a retired version': [withUser(plugin({apiVersion: `${v1}alpha1`})), {user: 'bob'}, /invalid apiVersion/],
    'exec: a reply in YAML': [withUser(plugin({}, stringify(JSON.parse(reply({token: bob}))))), {user: 'bob'}],
    'exec: --token outranks it': [withUser(plugin({command: 'false'}), `--token=${ann}`), {}],
    'exec: a certificate outranks it': [withUser({...plugin({command: 'false'}), ...catData}), {user: 'cat'}],
    'exec: a failure': [script('printf "$@"; exit 3'), /failed \(exit code 3\)/],

    'impersonation: in the file': [
      withUser({token: ann, as: 'dee', 'as-uid': '7', 'as-groups': ['x', 'y'], 'as-user-extra': {'a.b/c': ['1', '2']}}),
      {user: 'dee'},
    ],
    'impersonation: flags over the file': [
      withUser({token: ann, as: 'dee', 'as-uid': '7', 'as-groups': ['x']}, '--as=eve', '--as-group=y', '--as-group=z'),
      {user: 'eve'},
    ],
    'impersonation: a name beyond ASCII': [one({}, '--as=zoë-李', '--as-group=équipe'), {user: 'zoë-李'}],
    'impersonation: a group with no user': [one({}, '--as-group=x'), /needs a user/],

    'proxy: proxy-url outranks the variables': [
      {...withCluster({'proxy-url': proxy}), env: {NO_PROXY: '*', HTTPS_PROXY: loginProxy('a:b')}},
      {route: 'proxy'},
    ],
    'proxy: SOCKS': [withCluster({'proxy-url': `socks5://127.0.0.1:${ports.socks}`}), {route: 'socks'}],
    'proxy: over TLS': [
      withCluster({...bothCas, 'proxy-url': `https://127.0.0.1:${ports.tlsProxy}`}),
      {route: 'tlsProxy'},
    ],
    'proxy: with a password': [withCluster({'proxy-url': loginProxy(PROXY_LOGIN)}), {route: 'loginProxy'}],
    'proxy: with a wrong password': [withCluster({'proxy-url': loginProxy('me:not-the-password')}), /proxy.*407/],
    'proxy: HTTPS_PROXY': [{...withCluster(named), env: {HTTPS_PROXY: proxy, NO_PROXY: 'x.test'}}, {route: 'proxy'}],
    'proxy: NO_PROXY': [{...withCluster(named), env: {https_proxy: proxy, no_proxy: 'x.test, .cluster.test'}}, {}],
    'proxy: never for loopback': [{...one(), env: {HTTPS_PROXY: proxy}}, {}],

    'Pod: the service account': [inPod(), asPod],
    'Pod: POD_NAMESPACE': [inPod({config: ''}, {POD_NAMESPACE: 'lab'}), {...asPod, namespace: 'lab'}],
    'Pod: --token and -n': [inPod({}, {}, `--token=${ann}`, '-nlab'), {route: 'other', namespace: 'lab'}],
    'Pod: --as': [
      inPod({'pod/token': ann}, {}, '--as=dee'),
      {...asPod, user: 'dee'},
      /BadRequest|rejected our request/,
    ],
    'Pod: a kubeconfig outranks it': [inPod({config: config({context: {namespace: 'default'}})}), {}],
    'Pod: a context with no namespace': [inPod({config: config()}), {namespace: 'of-pod'}],
  };
}
