import {basename} from 'node:path';

/** Settings that override the kubeconfig in some client: another server, context, identity or trust. */
const CONNECTION_SETTINGS = [
  // With these, any client assumes that it runs in a Pod.
  /^(?:PYKUBE_)?KUBERNETES_SERVICE_(?:HOST|PORT)$/,
  // fabric8. client-go reads the first too.
  /^KUBERNETES_(?:MASTER$|DISABLE_AUTOCONFIG$|(?:AUTH|CERTS|IMPERSONATE|KEYSTORE|TRUSTSTORE|TLS)_)/,
  // Quarkus and Spring Cloud, which configure fabric8.
  /^(?:QUARKUS|SPRING_CLOUD)_KUBERNETES_CLIENT_(?:API_?SERVER|MASTER|KUBECONFIG|CA_?CERT|CLIENT_?(?:CERT|KEY)|(?:OAUTH_?)?TOKEN|USERNAME|PASSWORD|HTTPS?_?PROXY)/,
  /^KUBE_RS_DEBUG_/,
  // Helm's library, and Ansible's modules.
  /^HELM_KUBE|^K8S_AUTH_/,
  /^KUBECONFIG$/,
];
const PROXY = /^(?:HTTPS?|ALL)_PROXY$/;
const TAP_HOST = '127.0.0.1';
const JVM_OPTIONS =
  /^(?:JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|_JAVA_OPTIONS|JAVA_OPTS(?:_APPEND)?|MAVEN_OPTS|GRADLE_OPTS)$/;
const JVM_PROPERTY = /(?<=^|\s)(?:"-D([\w.-]+)[^"]*"|'-D([\w.-]+)[^']*'|-D([\w.-]+)(?:"[^"]*"|'[^']*'|\S)*)/g;

/** The environment without any setting that would point `program` at another server than the one in this kubeconfig. */
export function environmentFor(kubeconfig: string, env: NodeJS.ProcessEnv, program: string): NodeJS.ProcessEnv {
  // fabric8 reads each setting from a system property too, and prefers that. Only it reads these proxy properties.
  const withoutProperties = (options: string): string =>
    options.replace(JVM_PROPERTY, (whole, a?: string, b?: string, c?: string) =>
      matchesAny([...CONNECTION_SETTINGS, PROXY], a ?? b ?? c ?? '') ? '' : whole,
    );
  const kept = Object.entries(env)
    .filter(([name]) => !matchesAny(CONNECTION_SETTINGS, name))
    .map(([name, value = '']): [string, string] => [name, JVM_OPTIONS.test(name) ? withoutProperties(value) : value]);
  return {...withTapUnproxied(Object.fromEntries(kept), program), KUBECONFIG: kubeconfig};
}

/** The proxies stay, since a build may download through them and a controller may call other services. */
function withTapUnproxied(env: NodeJS.ProcessEnv, program: string): NodeJS.ProcessEnv {
  if (!Object.keys(env).some((name) => matchesAny([PROXY], name))) return env;
  const withTap = (hosts?: string): string => (hosts === '*' ? hosts : [hosts || [], TAP_HOST].flat().join(','));
  const exempt = {NO_PROXY: withTap(env.NO_PROXY || env.no_proxy), no_proxy: withTap(env.no_proxy || env.NO_PROXY)};
  const {HTTPS_PROXY, https_proxy, ...others} = env;
  const proxy = HTTPS_PROXY || https_proxy;
  // kube-rs ignores NO_PROXY, and Cargo has a variable of its own.
  if (proxy && basename(program) === 'cargo') return {CARGO_HTTP_PROXY: proxy, ...others, ...exempt};
  return {...env, ...exempt};
}

function matchesAny(settings: RegExp[], name: string): boolean {
  return settings.some((setting) => setting.test(name.toUpperCase().replace(/[.-]/g, '_')));
}
