import {groupOf, isMap, nameOf, type KubeObject} from '../../history/object.js';
import {valueAt, withValue} from '../../history/path.js';
import {showList} from '../../judge/words.js';
import {isCrd} from './definitions.js';

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;
const UNREACHABLE = 'The sandbox runs no Pods and calls only loopback URLs, so it cannot reach';
const REMEDY = 'To include it, serve it at a https://127.0.0.1 url, or run without --sandbox.';
const LOST: Record<string, string> = {
  MutatingWebhookConfiguration: 'the controller gets objects without its defaults',
  ValidatingWebhookConfiguration: 'the controller may get values that it would refuse',
};

/** What of an object a sandbox can take, if anything, and a sentence on what it can't. */
export function withoutUnreachableWebhooks(object: KubeObject): {object?: KubeObject; limit?: string} {
  if (isCrd(object)) return withoutConversion(object);
  const lost = groupOf(object) === 'admissionregistration.k8s.io' ? LOST[object.kind] : undefined;
  const webhooks = lost && Array.isArray(object.webhooks) ? object.webhooks.filter(isMap) : [];
  const kept = webhooks.filter(({clientConfig}) => isReachable(clientConfig));
  if (kept.length === webhooks.length) return {object};
  const names = webhooks
    .filter((each) => !kept.includes(each))
    .map(({name}) => (typeof name === 'string' ? name : '?'));
  return {
    object: kept.length > 0 ? {...object, webhooks: kept} : undefined,
    limit: `${UNREACHABLE} the admission webhook ${showList(names)} in ${nameOf(object)}. It is not installed: ${lost}. ${REMEDY}`,
  };
}

function withoutConversion(crd: KubeObject): {object: KubeObject; limit?: string} {
  const conversion = valueAt(crd, ['spec', 'conversion']);
  if (!isMap(conversion) || conversion.strategy !== 'Webhook') return {object: crd};
  if (isReachable(valueAt(crd, ['spec', 'conversion', 'webhook', 'clientConfig']))) return {object: crd};
  return {
    object: withValue(crd, ['spec', 'conversion'], {strategy: 'None'}),
    limit: `${UNREACHABLE} the conversion webhook of ${crd.metadata.name}. It is not installed: versions are not converted, so give a sample in the stored version. ${REMEDY}`,
  };
}

function isReachable(clientConfig: unknown): boolean {
  if (!isMap(clientConfig) || clientConfig.service || typeof clientConfig.url !== 'string') return false;
  return URL.canParse(clientConfig.url) && LOOPBACK.test(new URL(clientConfig.url).hostname);
}
