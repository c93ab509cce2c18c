import type {JsonMap} from '../../model/object.js';
import type {Verb, Write} from '../../model/write.js';
import {factsOfJson, factsOfJsonDelete, mapOf, statusOfJson, textOf} from '../../kube/body-facts.js';
import {finishedWrite, sendsDeleteOptions, type WriteHead} from '../../kube/finished-write.js';
import {storesNothing} from '../../kube/stores-nothing.js';
import {timeOf} from './time.js';

const VERBS: readonly Verb[] = ['create', 'update', 'patch', 'delete', 'deletecollection'];
const WRITE_VERB = /"verb":\s*"(?:create|update|patch|delete)/;

/**
 * A cheap test, since most of a log is reads and parsing is most of the cost. False means that the line is definitely
 * not a finished write.
 */
export function mayBeWrite(line: string): boolean {
  return line.includes('ResponseComplete"') && WRITE_VERB.test(line);
}

/** Whether an event could be a finished write, but lacks the fields needed to tell. */
export function lacksOutcome({stage, verb, responseStatus}: JsonMap): boolean {
  if (typeof stage !== 'string' || typeof verb !== 'string') return true;
  const finished = stage === 'ResponseComplete' && VERBS.some((name) => name === verb);
  return finished && codeOf(mapOf(responseStatus)) === undefined;
}

/** The write that an audit.k8s.io Event records, if it records one. */
export function writeOfEvent(event: JsonMap): Write | undefined {
  if (event.stage !== 'ResponseComplete') return undefined;
  const verb = VERBS.find((name) => name === event.verb);
  const ref = mapOf(event.objectRef);
  const status = mapOf(event.responseStatus);
  const code = codeOf(status);
  const plural = textOf(ref.resource);
  if (verb === undefined || plural === undefined || code === undefined) return undefined;

  const startedAt = timeOf(event.requestReceivedTimestamp);
  const group = textOf(ref.apiGroup);
  const resource = group === undefined ? plural : `${plural}.${group}`;
  const head: WriteHead = {
    source: 'audit',
    id: textOf(event.auditID),
    startedAt: startedAt && Math.floor(startedAt),
    user: textOf(mapOf(event.impersonatedUser).username) ?? textOf(mapOf(event.user).username),
    agent: textOf(event.userAgent),
    verb,
    resource,
    // For a Namespace object, the log puts its name in the namespace field too.
    namespace: resource === 'namespaces' ? undefined : textOf(ref.namespace),
    name: textOf(ref.name),
    subresource: textOf(ref.subresource),
    code,
  };
  if (storesNothing(resource, head.subresource)) return undefined;

  const sent = sendsDeleteOptions(head) ? factsOfJsonDelete(event.requestObject) : factsOfJson(event.requestObject);
  if (sent.dryRun || /[?&]dryRun=[^&]/.test(textOf(event.requestURI) ?? '')) return undefined;
  if (verb === 'update') sent.version ??= textOf(ref.resourceVersion);

  const reply = factsOfJson(event.responseObject);
  // Before 1.24, only the reply's body has the message.
  reply.status ??= statusOfJson(status);
  return finishedWrite(head, sent, reply);
}

/** Some log stores turn every value into text. */
function codeOf({code}: JsonMap): number | undefined {
  if (typeof code === 'number') return code;
  return typeof code === 'string' && /^\d{3}$/.test(code) ? Number(code) : undefined;
}
