import {findIn, mountedRefs, type OperatorPod} from '../../../controller/pod.js';
import {certificateMounts, isFilled} from '../../../controller/serving-certificate.js';
import {clientsOf, isAdmission, type WebhookClient} from '../../../controller/webhook-clients.js';
import type {Webhooks} from '../../../controller/webhooks.js';
import type {KubeObject} from '../../../model/object.js';
import {valueAt, withValue} from '../../../model/path.js';
import {mapsAt} from './maps-at.js';
import {matchesLabels} from './match-labels.js';
import {located} from './origin.js';
import type {Split} from './split.js';

/** The default port of controller-runtime's webhook server. */
const DEFAULT_PORT = 9443;
const CA_INJECTED = /\/inject-ca|\/inject-cabundle/;

/** The webhook configurations and CRDs whose every Service leads to the operator, with the ports that it listens on. */
export function servedWebhooks(split: Split, crds: KubeObject[], data: KubeObject[]): Webhooks | undefined {
  const objects = [...split.installation, ...crds].flatMap((object) => {
    const clients = clientsOf(object);
    const ports = clients.map((client) => portFor(client, split));
    if (clients.length === 0 || ports.includes(undefined)) return [];
    return clients.reduce(
      (changed, {path}, index) => withValue(changed, [...path, 'service', 'port'], ports[index]),
      object,
    );
  });
  return objects.length > 0
    ? {objects, hasOwnCertificate: hasOwnCertificate(objects, split, data), located}
    : undefined;
}

/** Undefined if the Service leads to other Pods. */
function portFor({service: {name, namespace, port}}: WebhookClient, {installation, pod}: Split): number | undefined {
  const service = installation.find(
    ({kind, metadata}) =>
      kind === 'Service' && metadata.name === name && (metadata.namespace ?? namespace) === namespace,
  );
  if (!service) return DEFAULT_PORT;
  if (pod && !matchesLabels(valueAt(service, ['spec', 'selector']), pod.template.metadata?.labels)) return undefined;
  const target = mapsAt(service, 'spec', 'ports').find((each) => each.port === port)?.targetPort ?? port;
  return typeof target === 'number' ? target : (namedPort(target, pod) ?? DEFAULT_PORT);
}

function namedPort(name: unknown, pod: OperatorPod | undefined): number | undefined {
  return pod?.template.spec.containers.flatMap(({ports}) => ports).find((port) => port.name === name)?.containerPort;
}

function hasOwnCertificate(objects: KubeObject[], {workload, pod}: Split, data: KubeObject[]): boolean {
  if (!workload || !pod) return false;
  const find = findIn(data);
  // A chart may generate both the caBundle and the certificate's Secret.
  const isGiven = objects.flatMap(clientsOf).some(({ca}) => ca !== '');
  if (isGiven && certificateMounts(pod, []).some(({secret}) => isFilled(secret, find))) return true;
  const isInjected = objects.some(({metadata}) =>
    Object.keys(metadata.annotations ?? {}).some((key) => CA_INJECTED.test(key)),
  );
  // If the Pod can't start without a missing Secret, something other than the operator must issue the certificate.
  const needsSecret = mountedRefs(pod).some((ref) => ref.kind === 'Secret' && !ref.optional && !find(ref));
  const configurations = objects.some(isAdmission) ? objects.filter(isAdmission) : objects;
  const writesBundle = configurations.every(({apiVersion, kind}) =>
    ['update', 'patch'].some((verb) => workload.grants.allows(verb, {apiVersion, plural: `${kind.toLowerCase()}s`})),
  );
  return writesBundle && !isInjected && !needsSecret;
}
