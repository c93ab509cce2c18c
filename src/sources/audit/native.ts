import {isMap} from '../../history/object.js';
import type {Verb, Write} from '../../history/write.js';
import {factsOfJson, factsOfJsonDelete, mapOf, statusOfJson, textOf} from '../body-facts.js';
import {finishedWrite, sendsDeleteOptions, type WriteHead} from '../finished-write.js';
import {storesNothing} from '../stores-nothing.js';

const VERBS: readonly Verb[] = ['create', 'update', 'patch', 'delete', 'deletecollection'];
const WRITE_VERB = /"verb":\s*"(?:create|update|patch|delete)/;

/** Most of a log is reads, and parsing is most of the cost. False means that the line is surely not a finished write. */
export function mayBeWrite(line: string): boolean {
  return WRITE_VERB.test(line) && line.includes('"ResponseComplete"');
}

/** The write that an audit.k8s.io Event records, if it records one. `at` is absent if the event has no valid time. */
export function writeOfEvent(event: unknown): {write: Write; at?: number} | undefined {
  if (!isMap(event) || event.stage !== 'ResponseComplete') return undefined;
  const verb = VERBS.find((name) => name === event.verb);
  const ref = mapOf(event.objectRef);
  const status = mapOf(event.responseStatus);
  const plural = textOf(ref.resource);
  if (verb === undefined || plural === undefined || typeof status.code !== 'number') return undefined;

  const group = textOf(ref.apiGroup);
  const resource = group === undefined ? plural : `${plural}.${group}`;
  const head: WriteHead = {
    source: 'audit',
    id: textOf(event.auditID),
    startedAt: timeOf(event.requestReceivedTimestamp),
    user: textOf(mapOf(event.impersonatedUser).username) ?? textOf(mapOf(event.user).username),
    agent: textOf(event.userAgent),
    verb,
    resource,
    // The log gives a Namespace itself as its namespace.
    namespace: resource === 'namespaces' ? undefined : textOf(ref.namespace),
    name: textOf(ref.name),
    subresource: textOf(ref.subresource),
    code: status.code,
  };
  if (storesNothing(resource, head.subresource)) return undefined;

  const sent = sendsDeleteOptions(head) ? factsOfJsonDelete(event.requestObject) : factsOfJson(event.requestObject);
  if (sent.dryRun || /[?&]dryRun=[^&]/.test(textOf(event.requestURI) ?? '')) return undefined;
  if (verb === 'update') sent.version ??= textOf(ref.resourceVersion);

  const reply = factsOfJson(event.responseObject);
  // Before 1.24, only the reply's body has the message.
  reply.status ??= statusOfJson(status);
  return {write: finishedWrite(head, sent, reply), at: timeOf(event.stageTimestamp)};
}

function timeOf(timestamp: unknown): number | undefined {
  const time = Date.parse(textOf(timestamp) ?? '');
  return Number.isNaN(time) ? undefined : time;
}
