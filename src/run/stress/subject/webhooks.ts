import {groupOf, isMap, nameOf, type KubeObject} from '../../../model/object.js';
import {valueAt, withValue} from '../../../model/path.js';
import {showList} from '../../../model/words.js';
import {isCrd} from '../../../kube/crd.js';

const LOOPBACK = /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/;
const UNREACHABLE = 'The sandbox runs no Pods and calls only loopback, so it cannot reach';
const REMEDY = 'To include it, serve it from the command after "--", or run without --sandbox.';
const CONSEQUENCE: Record<string, string> = {
  MutatingWebhookConfiguration: "the controller gets objects without the webhook's defaults",
  ValidatingWebhookConfiguration: 'the controller may get values that the webhook would refuse',
};

/**
 * The object without the webhooks that a sandbox can't call (absent if nothing is left), and a coverage note if it had
 * any.
 */
export function withoutUnreachableWebhooks(object: KubeObject): {object?: KubeObject; coverageNote?: string} {
  if (isCrd(object)) return withoutConversion(object);
  const consequence = groupOf(object) === 'admissionregistration.k8s.io' ? CONSEQUENCE[object.kind] : undefined;
  const webhooks = consequence && Array.isArray(object.webhooks) ? object.webhooks.filter(isMap) : [];
  const kept = webhooks.filter(({clientConfig}) => isReachable(clientConfig));
  if (kept.length === webhooks.length) return {object};
  const names = webhooks
    .filter((each) => !kept.includes(each))
    .map(({name}) => (typeof name === 'string' ? name : '?'));
  return {
    object: kept.length > 0 ? {...object, webhooks: kept} : undefined,
    coverageNote: `${UNREACHABLE} the admission webhook ${showList(names)} in ${nameOf(object)}. It is not installed: ${consequence}. ${REMEDY}`,
  };
}

function withoutConversion(crd: KubeObject): {object: KubeObject; coverageNote?: string} {
  const conversion = valueAt(crd, ['spec', 'conversion']);
  if (!isMap(conversion) || conversion.strategy !== 'Webhook') return {object: crd};
  if (isReachable(valueAt(crd, ['spec', 'conversion', 'webhook', 'clientConfig']))) return {object: crd};
  return {
    object: withValue(crd, ['spec', 'conversion'], {strategy: 'None'}),
    coverageNote: `${UNREACHABLE} the conversion webhook of ${crd.metadata.name}. It is not installed: versions are not converted, so give a sample in the stored version. ${REMEDY}`,
  };
}

function isReachable(clientConfig: unknown): boolean {
  if (!isMap(clientConfig) || clientConfig.service || typeof clientConfig.url !== 'string') return false;
  return URL.canParse(clientConfig.url) && LOOPBACK.test(new URL(clientConfig.url).hostname);
}
