import {appendFileSync, readFileSync, renameSync, writeFileSync} from 'node:fs';
import {describe, expect, it} from 'vitest';
import {folderWith} from '../../kube/fake-server.js';
import {fixture} from '../stress/run-stress.js';
import {until, useControlPlane} from '../../support/control-plane.js';
import {readJsonLines, startWatch} from '../watch/start-watch.js';
import {fakeKubelet} from '../../sources/logs/fake-kubelet.js';

const plane = useControlPlane();
const stale = (name: string, resource = 'deployments.apps') =>
  `Operation cannot be fulfilled on ${resource} "${name}": the object has been modified`;
const logLine = (error: string, controller: string, namespace?: string) =>
  JSON.stringify({level: 'error', msg: 'Failed', error, controller, namespace, password: 'hunter2'});

async function run(namespace: string, line: string) {
  const {code, stderr} = await plane.kubectl(['-n', namespace, ...line.split(' ')]);
  if (code !== 0) throw new Error(stderr);
}

/** A namespace with Deployment `web` at rest, and the arguments that watch and record it. */
async function web() {
  const [namespace, file] = [await plane.namespace(), folderWith({'app.log': `${logLine(stale('web'), 'old')}\n`})];
  await run(namespace, 'create deployment web --image=example.invalid/app');
  await run(namespace, 'rollout status deployment/web');
  const args = ['deploy/web', '-n', namespace, '--record', file('run.jsonl')];
  const hits = (source: string) => readJsonLines(file('run.jsonl')).filter((entry) => entry.source === source);
  return {namespace, file, args, hits};
}

describe('--logs', () => {
  it('follows a file through rotation, and keeps what bears on the target', async () => {
    const {namespace, file, args, hits} = await web();
    const log = file('app.log');
    const watching = await startWatch(plane, [...args, '--logs', log]);
    const others = [logLine(stale('web'), 'elsewhere', 'other'), logLine(stale('api'), 'unrelated')];
    const line = logLine(stale('web'), 'halves', namespace);
    appendFileSync(log, [...others, logLine(stale('web'), 'by-name'), line.slice(0, 90)].join('\n'));
    await until(() => hits('logs').length > 0);
    appendFileSync(log, `${line.slice(90)}\n`);
    renameSync(log, `${log}.1`);
    writeFileSync(log, `${logLine(stale('web'), 'rotated', namespace)}\n`);
    const {report} = await watching.interrupt();
    expect(hits('logs')).toMatchObject(
      ['by-name', 'halves', 'rotated'].map((agent) => ({agent, namespace, tree: expect.any(String)})),
    );
    expect(report.counts.conflicts).toBe(3);
    expect(readFileSync(file('run.jsonl'), 'utf8')).not.toMatch(/hunter2|untimed/);
  });

  it('reads stdin, and goes on without files that are missing', async () => {
    const {args, hits} = await web();
    const more = '--logs - --logs logs/absent.log --audit-log absent.log --until-converged -ojson'.split(' ');
    const {code, stdout, stderr} = await plane.kubectl(['reconcile-watch', ...args, ...more], {input: stale('web')});
    expect(stderr).toMatch(/without --audit-log absent.log[^]*without --logs logs\/absent.log/);
    const unavailable = expect.stringContaining('does not exist');
    expect(JSON.parse(stdout).sources.slice(0, 3)).toMatchObject([{unavailable}, {detail: 'stdin'}, {unavailable}]);
    expect(hits('logs')).toHaveLength(1);
    expect(code).toBe(0);
  });

  it("follows a workload's Pods through dropped streams, restarts and new Pods, with no line twice", async () => {
    const {args, hits} = await web();
    const [home, kubelet] = [await plane.namespace(), await fakeKubelet(plane.cluster, 'loopback')];
    const pods = `/api/v1/namespaces/${home}/pods`;
    const setRestarts = (name: string, restartCount: number) => {
      const containerStatuses = [{name: 'main', restartCount, state: {running: {}}, image: 'a', imageID: 'a'}];
      return plane.cluster.request('PATCH', `${pods}/${name}/status`, {body: {status: {containerStatuses}}});
    };
    const addPod = async (name: string) => {
      const spec = {nodeName: 'loopback', containers: [{name: 'main', image: 'a'}]};
      await plane.cluster.request('POST', pods, {body: {metadata: {name, labels: {app: 'op'}}, spec}});
      await setRestarts(name, 0);
    };
    const say = (pod: string, at: number, agent: string) => kubelet.log(pod, at, logLine(stale('web'), agent));
    const heard = (agent: string) => until(() => hits('logs').some((hit) => hit.agent === agent), agent);
    await run(home, 'create service clusterip op --tcp=80');
    await addPod('a');
    say('a', 1, 'before-the-run');

    const watching = await startWatch(plane, [...args, '--logs', 'svc/op', '--logs-namespace', home]);
    say('a', 2, 'live');
    await heard('live');
    kubelet.hangUp('a');
    say('a', 2, 'same-instant');
    await heard('same-instant');
    kubelet.hangUp('a');
    say('a', 3, 'last-words');
    kubelet.restart('a');
    say('a', 4, 'started-again');
    await heard('started-again');
    await setRestarts('a', 1);
    await heard('last-words');
    say('a', 5, 'restarted');
    await heard('restarted');
    say('b', 1, 'new-pod');
    await addPod('b');
    await heard('new-pod');
    const {report} = await watching.interrupt();
    expect(hits('logs').map(({agent}) => agent)).toEqual([
      'live',
      'same-instant',
      'started-again',
      'last-words',
      'restarted',
      'new-pod',
    ]);
    expect(report.sources[0]).toEqual({name: 'logs', coverage: 'lower-bound', detail: 'svc/op'});
  });

  it('gives a stress trial the 409s that name its namespace', async () => {
    const file = folderWith({'app.log': '', 'run.jsonl': ''});
    const flags = `--vary spec.replicas=1,2 --scenario metadata --yes --logs ${file('app.log')} --record ${file('run.jsonl')}`;
    const stress = plane.spawnKubectl(['reconcile-stress', '-f', fixture('deployment'), ...flags.split(' ')]);
    const entries = () => readJsonLines(file('run.jsonl'));
    const {tree, object} = await until(() => entries().find(({role}) => role === 'target'));
    const {name, namespace} = object.metadata;
    const lines = [logLine(stale(name), 'elsewhere', 'other'), logLine(stale(name), 'ours', namespace)];
    appendFileSync(file('app.log'), `${lines.join('\n')}\n`);
    await until(() => entries().some(({source}) => source === 'logs'));
    stress.signal('SIGINT');
    await stress.done;
    expect(entries().filter(({source}) => source === 'logs')).toMatchObject([{agent: 'ours', tree}]);
  });
});

it('reads Events, conditions and metrics unasked', async () => {
  const {namespace, file, args, hits} = await web();
  const request = plane.cluster.request.bind(plane.cluster);
  const [path, events] = [
    `/apis/apps/v1/namespaces/${namespace}/deployments/web`,
    `/api/v1/namespaces/${namespace}/events`,
  ];
  const {uid} = (await request('GET', path)).metadata;
  const tell = (name: string, about = uid) => {
    const involvedObject = {kind: 'Deployment', namespace, name: 'web', uid: about};
    return request('POST', events, {
      body: {metadata: {name}, involvedObject, count: 5, message: stale(name, 'secrets')},
    });
  };
  await tell('old');
  await tell('recounted');
  await run(namespace, 'create configmap twice');

  const watching = await startWatch(plane, args);
  await tell('unrelated', 'another-uid');
  await tell('new');
  await request('PATCH', `${events}/recounted`, {body: {count: 7}});
  await until(() => hits('events').length >= 3);
  const conditions = [{type: 'Synced', status: 'False', message: stale('condition', 'secrets')}];
  await request('PATCH', `${path}/status`, {body: {status: {conditions}}});
  await expect(run(namespace, 'create configmap twice')).rejects.toThrow('already exists');
  await until(() => hits('events').length >= 4);
  await watching.interrupt();

  expect(hits('events')).toMatchObject(
    ['new', 'recounted', 'recounted', 'condition'].map((name) => ({name, tree: uid})),
  );
  const rises = readJsonLines(file('run.jsonl')).flatMap((entry) => entry.rises ?? []);
  expect(rises).toContainEqual({resource: 'configmaps', verb: 'create', count: 1});
});

it("lets a user with only `view` in one namespace watch, and names what they can't see", async () => {
  const {namespace, args} = await web();
  await run(namespace, 'create rolebinding viewer --clusterrole=view --user=viewer');
  const asViewer = ['--as', 'viewer', '-n', namespace];
  await until(async () => (await plane.kubectl(['get', 'deploy,events', ...asViewer])).code === 0);
  const more = '--as viewer --until-converged --logs deploy/op --logs-namespace kube-system'.split(' ');
  const {code, stdout} = await plane.kubectl(['reconcile-watch', ...args, ...more]);
  const text = stdout.replace(/\s+/g, ' ');
  expect(text).toMatch(/409s: not observable/);
  expect(text).toMatch(/metrics is unavailable: .*"get" on the non-resource URL \/metrics/);
  expect(text).toMatch(/logs is unavailable: .*pods\/log.* in namespace kube-system/);
  expect(text).toMatch(new RegExp(`without "list" and "watch" on them in namespace ${namespace}: .*secrets`));
  expect(text).not.toMatch(/events is unavailable/);
  expect(text).toMatch(/PASS/);
  expect(code).toBe(0);
});
