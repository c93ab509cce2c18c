import {groupOf, isMap, type KubeObject} from '../model/object.js';
import {valueAt, type Path} from '../model/path.js';

const HTTPS_PORT = 443;

/** How the API server is told to call one webhook that is behind a Service. */
export interface WebhookClient {
  /** The path of its `clientConfig` in the object. */
  path: Path;
  service: {namespace: string; name: string; port: number};
  /** PEM, or empty. */
  ca: string;
}

export function isAdmission(object: KubeObject): boolean {
  return groupOf(object) === 'admissionregistration.k8s.io' && object.kind.endsWith('WebhookConfiguration');
}

/** The Service-backed webhooks of a webhook configuration or a CRD. */
export function clientsOf(object: KubeObject): WebhookClient[] {
  return clientPaths(object).flatMap((path) => {
    const service = valueAt(object, [...path, 'service']);
    if (!isMap(service) || typeof service.name !== 'string' || typeof service.namespace !== 'string') return [];
    const {name, namespace, port} = service;
    const bundle = valueAt(object, [...path, 'caBundle']);
    const ca = typeof bundle === 'string' ? Buffer.from(bundle, 'base64').toString() : '';
    return {
      path,
      service: {namespace, name, port: typeof port === 'number' ? port : HTTPS_PORT},
      ca: ca.includes('BEGIN CERTIFICATE') ? ca : '',
    };
  });
}

/** The name that the API server expects in the certificate. */
export function hostOf({service}: WebhookClient): string {
  return `${service.name}.${service.namespace}.svc`;
}

function clientPaths(object: KubeObject): Path[] {
  if (isAdmission(object) && Array.isArray(object.webhooks))
    return object.webhooks.map((_, index) => ['webhooks', index, 'clientConfig']);
  const converts =
    object.kind === 'CustomResourceDefinition' && valueAt(object, ['spec', 'conversion', 'strategy']) === 'Webhook';
  return converts ? [['spec', 'conversion', 'webhook', 'clientConfig']] : [];
}
