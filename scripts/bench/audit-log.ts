// A native audit log, modelled on one that Kubernetes 1.34.3 wrote under the policy `rules: [{level: Metadata}]` while
// its own controllers, each with its service account, created, rolled out, scaled and deleted Deployments and Services.
//
//                                          recorded   generated
//   bytes a line                           1,034      1,046
//   lines at stage RequestReceived         50%        50%
//   completed writes                       45%        46%
//     update, create, delete, patch        24,12,7,2  24,12,7,2
//   completed reads                        5%         4%
//   writes that got a 409                  4.9%       4.9%
//
// That is a busy cluster. An idle one logs more reads, which cost less to judge.
import {createWriteStream} from 'node:fs';
import type {Writable} from 'node:stream';
import {pipeline} from 'node:stream/promises';
import {Simulation, uuid, type Random, type Request, type Target, type Traffic} from './audit-traffic.js';

export interface AuditCounts {
  bytes: number;
  lines: number;
  /** Completed write requests, accepted or not. */
  writes: number;
  /** As in a report's `counts`. */
  changes: number;
  conflicts: number;
}

export interface AuditLogOptions {
  /** The worst case for judging: nothing but completed writes, so that no line can be skipped. */
  writesOnly?: boolean;
}

const TEAMS = 12;
const START = Date.UTC(2026, 0, 15);
const CHUNK_BYTES = 1024 * 1024;
const BUILD = 'v1.34.3 (linux/amd64) kubernetes/df11db1';
const USERS: Record<string, string> = {
  admin: 'admin',
  apiserver: 'system:apiserver',
  kubelet: 'system:node:worker-1',
  'kube-scheduler': 'system:kube-scheduler',
  'kube-controller-manager': 'system:kube-controller-manager',
};
const PROGRAMS: Record<string, string> = {admin: 'kubectl', apiserver: 'kube-apiserver'};

/** Writes whole lines until there are at least `bytes`, and ends the stream. The same seed gives the same log. */
export async function writeAuditLog(
  to: string | Writable,
  bytes: number,
  seed: number,
  {writesOnly = false}: AuditLogOptions = {},
): Promise<AuditCounts> {
  const counts = {bytes: 0, lines: 0, writes: 0, changes: 0, conflicts: 0};
  function* chunks(): Generator<string, void> {
    let chunk = '';
    for (const {request, complete, text} of linesOf(seeded(seed))) {
      const isWrite = complete && request.verb !== 'get' && request.verb !== 'list';
      if (writesOnly && !isWrite) continue;
      chunk += text;
      counts.bytes += text.length;
      counts.lines++;
      if (isWrite) count(request, counts);
      if (counts.bytes >= bytes) return yield chunk;
      if (chunk.length < CHUNK_BYTES) continue;
      yield chunk;
      chunk = '';
    }
  }
  await pipeline(chunks(), typeof to === 'string' ? createWriteStream(to) : to);
  return counts;
}

function count({code, target}: Request, counts: AuditCounts): void {
  counts.writes++;
  if (code === 409) counts.conflicts++;
  if (code < 400 && !/^(?:events|leases)/.test(target.resource)) counts.changes++;
}

interface Line {
  at: number;
  request: Request;
  complete: boolean;
  text: string;
}

/** Each team's and leader's lines, interleaved by time. */
function* linesOf(random: Random): Generator<Line, void> {
  const simulation = new Simulation(random);
  const actors = [
    simulation.leader('kube-controller-manager', 2000),
    simulation.leader('apiserver', 10_000),
    ...Array.from({length: TEAMS}, () => simulation.team()),
  ].map((traffic) => {
    const lines = logged(traffic, random);
    return {lines, next: lines.next().value as Line};
  });
  for (;;) {
    const first = actors.reduce((a, b) => (a.next.at <= b.next.at ? a : b));
    yield first.next;
    first.next = first.lines.next().value as Line;
  }
}

function* logged(traffic: Traffic, random: Random): Generator<Line, void> {
  let now = START;
  for (const request of traffic) {
    now += typeof request === 'number' ? request : 1 + random() * 4;
    if (typeof request === 'number') continue;
    const {verb, target, code} = request;
    const start = `{"kind":"Event","apiVersion":"audit.k8s.io/v1","level":"Metadata","auditID":"${uuid(random)}","stage":`;
    const {who, reason} = identityOf(request.client);
    const asked = `"requestURI":"${uriOf(request)}","verb":"${verb}",${who},"objectRef":`;
    const received = timestampOf(now);
    const times = `"requestReceivedTimestamp":"${received}","stageTimestamp":`;
    // The server learns these from the body, which it has not read yet at the first stage.
    const early = referenceOf(request, verb === 'create' && !request.subresource ? undefined : target.name);
    const late = referenceOf(request, target.name, request.sent);
    yield {
      at: now,
      request,
      complete: false,
      text: `${start}"RequestReceived",${asked}${early},${times}"${received}"}\n`,
    };
    now += 1 + random() * 12;
    const status = code < 400 ? `{"metadata":{},"code":${code}}` : failureOf(request.contended ?? target, code);
    const notes = `{"authorization.k8s.io/decision":"allow","authorization.k8s.io/reason":${reason}}`;
    const outcome = `"responseStatus":${status},${times}"${timestampOf(now)}","annotations":${notes}`;
    // A line is dated before it waits for its turn to be written, so the log is slightly out of order.
    yield {
      at: now + random(),
      request,
      complete: true,
      text: `${start}"ResponseComplete",${asked}${late},${outcome}}\n`,
    };
  }
}

const identities = new Map<string, {who: string; reason: string}>();

function identityOf(client: string): {who: string; reason: string} {
  const known = identities.get(client);
  if (known) return known;
  const random = seeded(client.length);
  const builtIn = USERS[client] === undefined;
  const username = USERS[client] ?? `system:serviceaccount:kube-system:${client}`;
  const groups = builtIn ? ['system:serviceaccounts', 'system:serviceaccounts:kube-system'] : ['system:masters'];
  const extra = builtIn ? {'authentication.kubernetes.io/credential-id': [`JTI=${uuid(random)}`]} : undefined;
  const user = {username, uid: builtIn ? uuid(random) : username, groups: [...groups, 'system:authenticated'], extra};
  const userAgent = builtIn ? `kube-controller-manager/${BUILD}/${username}` : `${PROGRAMS[client] ?? client}/${BUILD}`;
  const role = `"system:controller:${client}"`;
  const reason = `RBAC: allowed by ClusterRoleBinding ${role} of ClusterRole ${role} to ServiceAccount "${client}/kube-system"`;
  const identity = {
    who: JSON.stringify({user, sourceIPs: ['127.0.0.1'], userAgent}).slice(1, -1),
    reason: JSON.stringify(builtIn ? reason : ''),
  };
  identities.set(client, identity);
  return identity;
}

function split({resource}: Target): [plural: string, group?: string] {
  const dot = resource.indexOf('.');
  return dot === -1 ? [resource] : [resource.slice(0, dot), resource.slice(dot + 1)];
}

function uriOf({verb, target, subresource}: Request): string {
  const [plural, group] = split(target);
  const scope = plural === 'namespaces' ? '' : `namespaces/${target.namespace}`;
  const name = verb === 'create' && !subresource ? '' : target.name;
  return [group ? `/apis/${group}/v1` : '/api/v1', scope, plural, name, subresource].filter(Boolean).join('/');
}

function referenceOf({target, subresource}: Request, name: string | undefined, sent?: number): string {
  const [resource, apiGroup] = split(target);
  const [uid, resourceVersion] = sent === undefined ? [] : [target.uid, String(sent)];
  const {namespace} = target;
  return JSON.stringify({resource, namespace, name, uid, apiGroup, apiVersion: 'v1', resourceVersion, subresource});
}

function failureOf(target: Target, code: number): string {
  const [kind, group] = split(target);
  const named = `${target.resource} "${target.name}"`;
  const modified = 'the object has been modified; please apply your changes to the latest version and try again';
  const [message, reason] =
    code === 409
      ? [`Operation cannot be fulfilled on ${named}: ${modified}`, 'Conflict']
      : [`${named} not found`, 'NotFound'];
  const details = {name: target.name, group, kind};
  return JSON.stringify({metadata: {}, status: 'Failure', message, reason, details, code});
}

function timestampOf(at: number): string {
  const microseconds = String(Math.floor((at % 1) * 1000)).padStart(3, '0');
  return `${new Date(at).toISOString().slice(0, -1)}${microseconds}Z`;
}

/** Marsaglia's xorshift, with 128 bits of state so that no audit ID comes twice. */
function seeded(seed: number): Random {
  let [x, y, z, w] = [seed | 0, 362436069, 521288629, 88675123];
  return () => {
    const t = x ^ (x << 11);
    [x, y, z] = [y, z, w];
    w ^= (w >>> 19) ^ t ^ (t >>> 8);
    return (w >>> 0) / 2 ** 32;
  };
}
