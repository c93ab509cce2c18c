import {once} from 'node:events';
import {connect} from 'node:tls';
import type {KubeObject} from '../model/object.js';
import {valueAt, withValue} from '../model/path.js';
import {hasCode} from '../kube/api-error.js';
import type {Cluster} from '../kube/cluster.js';
import {ensureNamespace} from '../kube/core.js';
import {messageOf, UserError} from '../model/user-error.js';
import {clientsOf, hostOf, isAdmission, type WebhookClient} from './webhook-clients.js';

const HANDSHAKE_MS = 2000;

/** Webhooks that the controller serves. */
export interface Webhooks {
  /**
   * Webhook configurations, and CRDs whose conversion webhook is still to be set. Service ports are the controller's.
   */
  objects: KubeObject[];
  /** The controller makes its certificate, or the manifests hold it. */
  hasOwnCertificate: boolean;
  /** Puts the object's file and line before a message. */
  located(object: KubeObject, message: string): string;
}

/**
 * Makes a sandbox call the webhooks on loopback. They stay behind their Services, which become ExternalName ones, so a
 * certificate that the controller makes for its Service is valid. Otherwise `ca` is the caBundle.
 */
export async function routeWebhooks(cluster: Cluster, webhooks: Webhooks, ca: string): Promise<void> {
  const {objects, hasOwnCertificate} = webhooks;
  const services = new Map(objects.flatMap(clientsOf).map((client) => [hostOf(client), client.service]));
  for (const {namespace, name} of services.values()) {
    await ensureNamespace(cluster, namespace);
    const body = {metadata: {name}, spec: {type: 'ExternalName', externalName: '127.0.0.1'}};
    await cluster.request('POST', `/api/v1/namespaces/${namespace}/services`, {body});
  }
  for (const given of objects) {
    const object = clientsOf(given).reduce((changed, client) => {
      const bundle = Buffer.from(hasOwnCertificate ? client.ca : ca).toString('base64');
      return withValue(changed, [...client.path, 'caBundle'], bundle || undefined);
    }, given);
    const conversion = valueAt(object, ['spec', 'conversion']);
    const stored = isAdmission(object)
      ? cluster.request('POST', collectionOf(object), {body: object})
      : cluster.request('PATCH', pathTo(object), {body: {spec: {conversion}}});
    await stored.catch((error: unknown) => {
      if (!hasCode(error, 400, 422)) throw error;
      throw new UserError(webhooks.located(object, `The server rejects its webhook: ${error.message}`));
    });
  }
}

export async function removeWebhooks(cluster: Cluster, {objects}: Webhooks): Promise<void> {
  const body = {spec: {conversion: {strategy: 'None', webhook: null}}};
  for (const object of objects) {
    if (isAdmission(object)) await cluster.request('DELETE', pathTo(object));
    else await cluster.request('PATCH', pathTo(object), {body});
  }
}

export interface Unreachable {
  port: number;
  isListening: boolean;
  why: string;
}

/**
 * The first webhook that the API server could not call now. Reads the stored objects, which the controller may edit.
 */
export async function findUnreachable(cluster: Cluster, {objects}: Webhooks): Promise<Unreachable | undefined> {
  // A CRD with one version never calls its webhook, so its caBundle is often left empty.
  const called = objects.filter((object) => isAdmission(object) || valueAt(object, ['spec', 'versions', 1]));
  const stored = await Promise.all(
    called.map((object) =>
      cluster.request('GET', pathTo(object)).catch((error: unknown) => {
        if (!hasCode(error, 404)) throw error;
        return [];
      }),
    ),
  );
  const clients = stored.flat().flatMap(clientsOf);
  for (const client of new Map(clients.map((each) => [JSON.stringify([each.service, each.ca]), each])).values()) {
    const unreachable = await tryHandshake(client);
    if (unreachable) return unreachable;
  }
  return undefined;
}

async function tryHandshake(client: WebhookClient): Promise<Unreachable | undefined> {
  const {port} = client.service;
  const socket = connect({
    host: '127.0.0.1',
    port,
    servername: hostOf(client),
    ca: client.ca,
    rejectUnauthorized: true,
  });
  try {
    await once(socket, 'secureConnect', {signal: AbortSignal.timeout(HANDSHAKE_MS)});
    socket.end().resume();
    return undefined;
  } catch (error) {
    socket.destroy();
    if ((error as NodeJS.ErrnoException).code === 'ECONNREFUSED')
      return {port, isListening: false, why: 'nothing listens there'};
    return {port, isListening: true, why: client.ca ? messageOf(error) : 'its configuration has no caBundle'};
  } finally {
    socket.on('error', () => {}).unref();
  }
}

function collectionOf({apiVersion, kind}: KubeObject): string {
  return `/apis/${apiVersion}/${kind.toLowerCase()}s`;
}

function pathTo(object: KubeObject): string {
  return `${collectionOf(object)}/${encodeURIComponent(object.metadata.name)}`;
}
