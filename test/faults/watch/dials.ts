import {randomUUID} from 'node:crypto';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {expect, type TestContext} from 'vitest';
import type {KubeObject} from '../../../src/model/object.js';
import type {Report} from '../../../src/model/report.js';
import {spawnKubectl, until} from '../../support/control-plane.js';
import {jsonLines, readJsonLines} from '../../run/watch/start-watch.js';
import type {KillablePlane} from './killable-plane.js';

const CRDS = '/apis/apiextensions.k8s.io/v1/customresourcedefinitions';

/** A change that the test made, some time between `from` and `to`. */
interface Written {
  name: string;
  /** As `keyOf` gives it. */
  key: string;
  from: number;
  to: number;
}

const keyOf = ({metadata}: KubeObject, deleted: boolean) =>
  `${metadata.uid} ${deleted ? 'deleted' : metadata.resourceVersion}`;

const OPEN = {type: 'object', 'x-kubernetes-preserve-unknown-fields': true};

const versionsWith = (properties: object) => [
  {
    name: 'v1',
    served: true,
    storage: true,
    subresources: {status: {}},
    schema: {openAPIV3Schema: {...OPEN, properties}},
  },
];

/** A namespace and a kind, Dial, for one test, which plays both user and controller and so knows every change. */
export async function dialsIn({cluster, kubeconfig}: KillablePlane, {onTestFinished}: TestContext) {
  const namespace = `t${randomUUID().slice(0, 8)}`;
  const group = `${namespace}.example.com`;
  const resource = `dials.${group}`;
  const path = `/apis/${group}/v1/namespaces/${namespace}/dials`;
  const folder = mkdtempSync(join(tmpdir(), 'watch-faults-'));
  onTestFinished(() => rmSync(folder, {recursive: true}));
  const live = new Map<string, KubeObject>();
  const written: Written[] = [];
  const isServed = () => cluster.request('GET', path).then(Boolean, () => false);

  async function install() {
    const spec = {group, scope: 'Namespaced', names: {kind: 'Dial', plural: 'dials'}, versions: versionsWith({})};
    await cluster.request('POST', CRDS, {body: {metadata: {name: resource}, spec}});
    await until(isServed);
    await until(async () => JSON.stringify(await cluster.request('GET', '/apis')).includes(group));
  }

  async function write(name: string, method: string, at: string, body: object) {
    const from = Date.now();
    const fieldManager = at.endsWith('/status') ? 'dial-controller' : 'user';
    const stored = await cluster.request(method, at, {body, query: {fieldManager}});
    live.set(name, stored);
    written.push({name, key: keyOf(stored, false), from, to: Date.now()});
  }

  /** Makes a Dial or changes its spec. Unless it is left `behind`, a second write shows that as done. */
  async function change(name: string, {behind = false} = {}) {
    const spec = {level: written.length};
    if (live.has(name)) await write(name, 'PATCH', `${path}/${name}`, {spec});
    else await write(name, 'POST', path, {apiVersion: `${group}/v1`, kind: 'Dial', metadata: {name}, spec});
    const status = {observedGeneration: live.get(name)!.metadata.generation, ready: true};
    if (!behind) await write(name, 'PATCH', `${path}/${name}/status`, {status});
  }

  async function removing(names: string[], remove: () => Promise<unknown>) {
    const from = Date.now();
    await remove();
    for (const name of names) {
      written.push({name, key: keyOf(live.get(name)!, true), from, to: Date.now()});
      live.delete(name);
    }
  }

  /** Starts `kubectl reconcile-watch` on the Dials, and resolves once it is watching. */
  async function watch(...flags: string[]) {
    const record = join(folder, `${randomUUID()}.jsonl`);
    const args = ['reconcile-watch', resource, '-n', namespace, '-ojsonl', '--record', record, ...flags];
    const run = spawnKubectl(args, {env: {KUBECONFIG: kubeconfig}});
    onTestFinished(() => run.signal('SIGKILL'));
    const earlier = written.length;
    await run.waitFor(/Watching /);
    const notices = (...types: string[]) => jsonLines(run.output()).filter(({type}) => types.includes(type));

    async function ended() {
      const {code, stdout, stderr} = await run.done;
      expect(code, stderr).not.toBe(2);
      const lines = jsonLines(stdout);
      const report = lines.pop() as Report;
      return {code, report, ...checkChanges(written.slice(earlier), lines, readJsonLines(record))};
    }
    return {
      ...run,
      notices,
      entries: () => readJsonLines(record),
      ended,
      /** Resolves once the Dial's present generation is logged as converged. */
      async converged(name: string) {
        const {generation} = live.get(name)!.metadata;
        await until(() => {
          const last = notices('change', 'converged').findLast(({object}) => object.name === name);
          return last?.type === 'converged' && last.generation === generation;
        });
      },
      interrupt() {
        run.signal('SIGINT');
        return ended();
      },
    };
  }

  const makeNamespace = () => cluster.request('POST', '/api/v1/namespaces', {body: {metadata: {name: namespace}}});
  await makeNamespace();
  await install();
  await change('a');
  return {
    namespace,
    group,
    path,
    folder,
    install,
    change,
    watch,
    remove: (name: string) => removing([name], () => cluster.request('DELETE', `${path}/${name}`)),
    uninstall: () =>
      removing([...live.keys()], async () => {
        await cluster.request('DELETE', `${CRDS}/${resource}`);
        await until(() => cluster.request('GET', `${CRDS}/${resource}`).then(() => false, Boolean));
      }),
    /** A new schema makes the server rebuild its watch cache, so that it answers 410 for any earlier version. */
    expire: async () => {
      const versions = versionsWith({status: {...OPEN, properties: {rebuilt: {type: 'boolean', default: true}}}});
      await cluster.request('PATCH', `${CRDS}/${resource}`, {body: {spec: {versions}}});
      await until(async () => (await cluster.request<any>('GET', `${path}/a`)).status.rebuilt);
    },
  };
}

/**
 * The oracle. Each change is logged once and in order, or lies within a reported gap; nothing else is logged; and each
 * name's last change is logged, unless a gap was open at the end. A notice's entry in the recording gives its version.
 */
function checkChanges(written: Written[], notices: any[], entries: any[]) {
  const entryOf = ({seq}: any) => entries.find((entry) => entry.seq === seq);
  const gaps = notices.filter(({type}) => type === 'gap').map(entryOf);
  const logged = notices
    .filter(({type}) => type === 'change')
    .map((notice) => keyOf(entryOf(notice).object, notice.event === 'deleted'));
  expect(written.length).toBeGreaterThan(0);
  expect(logged.toSorted()).toEqual(written.flatMap(({key}) => (logged.includes(key) ? key : [])).sort());

  const missed = written.filter(({key}) => !logged.includes(key));
  const isWithin = ({from, to}: Written, {since, at}: any) => since <= to && from <= at;
  expect(missed.filter((change) => !gaps.some((gap) => isWithin(change, gap)))).toEqual([]);

  for (const name of new Set(written.map((change) => change.name))) {
    const keys = written.filter((change) => change.name === name).map(({key}) => key);
    expect(logged.filter((key) => keys.includes(key))).toEqual(keys.filter((key) => logged.includes(key)));
    if (!gaps.some(({open}) => open) && !keys.at(-1)!.endsWith('deleted')) expect(logged).toContain(keys.at(-1));
  }
  return {missed: missed.length, gaps: gaps.map(({reason}) => reason as string)};
}
