import {stringify} from 'yaml';
import {STORES} from './log-stores.js';
import {pretty, text} from './saved-files.js';

const jsonLines = (records: unknown[]) => text(records.map((record) => JSON.stringify(record)));
const logEvent = (event: any) => ({timestamp: Date.parse(event.stageTimestamp), message: JSON.stringify(event)});

function truncated(event: any) {
  const {requestReceivedTimestamp: _start, stageTimestamp, annotations: _annotations, ...start} = event;
  const message = `${JSON.stringify(start).slice(0, -1)},"requestObject":{"data":{"a":"b, {c[Truncated...]`;
  return {timestamp: Date.parse(stageTimestamp), message};
}

export function gke({auditID, verb, user, userAgent, objectRef: ref, responseStatus: status, stageTimestamp}: any) {
  const scope = ref.namespace && ref.resource !== 'namespaces' ? ['namespaces', ref.namespace] : [];
  const path = [ref.apiGroup ?? 'core', 'v1', ...scope, ref.resource, ref.name, ref.subresource];
  const code = status.code < 400 ? 0 : {AlreadyExists: 6, Conflict: 10, NotFound: 5}[status.reason as string];
  const protoPayload = {
    authenticationInfo: {principalEmail: user.username},
    methodName: `io.k8s.core.v1.${ref.resource}.${verb}`,
    requestMetadata: {callerSuppliedUserAgent: userAgent},
    resourceName: path.filter(Boolean).join('/'),
    serviceName: 'k8s.io',
    status: code === 0 ? {} : {code: code ?? 2, message: status.message},
  };
  return {
    insertId: auditID,
    operation: {id: auditID, first: true, last: true},
    protoPayload,
    timestamp: stageTimestamp,
  };
}

const newestFirst = (events: any[]) =>
  events.filter(({stage, objectRef}) => stage === 'ResponseComplete' && objectRef).toReversed();

const aksColumns = (cell: (value: unknown) => unknown) => (event: any) => ({
  AuditId: event.auditID,
  Stage: event.stage,
  Verb: event.verb,
  RequestUri: event.requestURI,
  User: cell(event.user),
  UserAgent: event.userAgent,
  ObjectRef: cell(event.objectRef),
  ResponseStatus: cell(event.responseStatus),
  RequestReceivedTime: event.requestReceivedTimestamp,
  StageReceivedTime: event.stageTimestamp,
});

/** Native events, reshaped as each cloud documents its export. */
export const EXPORTS: Record<string, (events: any[]) => string> = {
  'an EventList': (items) => pretty({kind: 'EventList', metadata: {}, items}),
  'EventLists, one a line': (items) => jsonLines(items.map((item) => ({kind: 'EventList', items: [item]}))),
  'native YAML': (events) => stringify(events),
  'EKS filter-log-events': (events) =>
    pretty({events: events.map(logEvent), searchedLogStreams: [{logStreamName: 'a'}]}),
  'EKS subscription batches': (events) =>
    events.map((event) => JSON.stringify({logEvents: [logEvent(event)]})).join(''),
  'EKS Insights rows': (events) =>
    pretty({
      results: events.toReversed().map((event) => [
        {field: '@timestamp', value: event.stageTimestamp.replace('T', ' ').slice(0, 23)},
        {field: '@message', value: JSON.stringify(event)},
      ]),
      statistics: {recordsMatched: events.length},
    }),
  'EKS Insights objects': (events) => pretty(events.map((event) => ({'@message': event}))),
  'EKS, truncated': (events) => pretty({events: events.map(truncated)}),
  'GKE JSON': (events) => pretty(newestFirst(events).map(gke)),
  'GKE YAML': (events) =>
    newestFirst(events)
      .map((event) => `---\n${stringify(gke(event))}`)
      .join(''),
  'AKS log_s': (events) => pretty(events.map((event) => ({Category: 'kube-audit', log_s: JSON.stringify(event)}))),
  'AKS records': (events) =>
    jsonLines([{records: events.map((event) => ({properties: {log: JSON.stringify(event)}}))}]),
  'AKS columns': (events) => jsonLines(events.map(aksColumns((value) => value))),
  'AKS columns as text': (events) => pretty(events.map(aksColumns(JSON.stringify))),
  'YAML with unindented lists': (events) => events.map((event) => stringify(event, {indentSeq: false})).join('---\n'),
  'an EventList in YAML': (items) =>
    stringify({apiVersion: 'v1', items, kind: 'EventList', metadata: {}}, {indentSeq: false}),
  ...Object.fromEntries(
    Object.entries(STORES).map(([name, wrap]) => [
      name,
      (events: any[]) => wrap(events.map((event) => ({at: event.stageTimestamp, line: JSON.stringify(event)}))),
    ]),
  ),
  'OpenShift, node by node': (events) =>
    text(
      [0, 1].flatMap((node) =>
        events.filter((_, n) => n % 2 === node).map((event) => `master-${node} ${JSON.stringify(event)}`),
      ),
    ),
};
