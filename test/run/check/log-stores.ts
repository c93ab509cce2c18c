import {pretty, text} from './saved-files.js';

interface Line {
  at: string;
  line: string;
}

export const POD = 'operator-0';
const jsonLines = (records: unknown[]) => text(records.map((record) => JSON.stringify(record)));
const nanoseconds = (at: string) => `${Date.parse(at)}000000`;
const kubernetes = {pod_name: POD, namespace_name: 'operators', namespace: 'operators'};

/** Lines of any log, as each store exports them. */
export const STORES: Record<string, (lines: Line[]) => string> = {
  "Loki's API, on one line": (lines) => {
    const values = lines.map(({at, line}) => [nanoseconds(at), line]).toReversed();
    return JSON.stringify({status: 'success', data: {resultType: 'streams', result: [{stream: {pod: POD}, values}]}});
  },
  logcli: (lines) => jsonLines(lines.map(({at, line}) => ({labels: {pod: POD}, line, timestamp: at}))),
  'Fluent Bit': (lines) => jsonLines(lines.map(({at, line}) => ({date: Date.parse(at) / 1000, log: line, kubernetes}))),
  'Fluent Bit within CloudWatch, on one line': (lines) =>
    JSON.stringify({
      events: lines.map(({at, line}) => ({
        timestamp: Date.parse(at),
        message: JSON.stringify({log: line, kubernetes}),
      })),
    }),
  "GKE's textPayload": (lines) =>
    pretty(lines.map(({at, line}) => ({textPayload: line, timestamp: at, resource: {labels: kubernetes}}))),
  "Azure's query API": (lines) => {
    const columns = ['TimeGenerated', 'PodName', 'LogMessage'].map((name) => ({name, type: 'string'}));
    return pretty({tables: [{name: 'PrimaryResult', columns, rows: lines.map(({at, line}) => [at, POD, line])}]});
  },
  Splunk: (lines) =>
    jsonLines(lines.map(({at, line}) => ({preview: false, result: {_raw: line, _time: at, 'k8s.pod.name': POD}}))),
  Elasticsearch: (lines) => {
    const source = ({at, line}: Line) => ({
      '@timestamp': at,
      message: line,
      log: {offset: 1},
      kubernetes: {pod: {name: POD}},
    });
    return pretty({took: 3, hits: {total: {value: 1}, hits: lines.map((each) => ({_id: 'a', _source: source(each)}))}});
  },
};
