import {expect, it} from 'vitest';
import type {Write} from '../../src/model/write.js';
import type {Cluster} from '../../src/kube/cluster.js';
import {connect} from '../../src/kube/connect.js';
import {startTap} from '../../src/tap/tap.js';
import {requestAsTool} from '../../src/tap/upstream.js';
import {useFolder} from '../run/check/saved-files.js';
import {withReport} from '../run/stress/run-stress.js';
import {until, useControlPlane} from '../support/control-plane.js';
import {startWatch} from '../run/watch/start-watch.js';

const save = useFolder();
const TREES = '/apis/example.com/v1/namespaces/default/trees';
const plane = useControlPlane({
  controllers: 'none',
  async prepare(cluster) {
    const schema = {openAPIV3Schema: {type: 'object', 'x-kubernetes-preserve-unknown-fields': true}};
    const versions = [{name: 'v1', served: true, storage: true, schema}];
    const spec = {group: 'example.com', scope: 'Namespaced', names: {kind: 'Tree', plural: 'trees'}, versions};
    const body = {metadata: {name: 'trees.example.com'}, spec};
    await cluster.request('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {body});
    await until(async () => (await requestAsTool(cluster, 'GET', TREES, {})).code === 200);
  },
});

/** Creates or changes a Tree. The body is text, since JSON.stringify can't go deep enough. */
async function apply(cluster: Cluster, name: string, spec: string) {
  const body = `{"apiVersion":"example.com/v1","kind":"Tree","metadata":{"name":"${name}"},"spec":{"a":${spec}}}`;
  const headers = {'content-type': 'application/apply-patch+yaml'};
  const reply = await requestAsTool(cluster, 'PATCH', `${TREES}/${name}?fieldManager=test`, headers, Buffer.from(body));
  return {code: reply.code, text: reply.body.toString()};
}

const nested = (depth: number, leaf = '1') => `${'['.repeat(depth)}${leaf}${']'.repeat(depth)}`;

it('refuses to stress a live object that is nested too deep', async () => {
  expect((await apply(plane.cluster, 'copied', nested(9000))).code).toBe(201);
  const {code, stderr} = await plane.kubectl(['reconcile-stress', 'tree/copied', '--yes']);
  expect([code, stderr]).toEqual([2, expect.stringMatching(/^error: Tree copied is nested more than 256 .*\n$/)]);
});

it('leaves it to the server to answer what the tap cannot read', async () => {
  const writes: Write[] = [];
  const tap = await startTap(plane.cluster, {onWrite: (write) => writes.push(write)});
  const client = await connect({kubeconfig: tap.kubeconfig});
  try {
    const deep = await apply(client, 'tapped', nested(1000, 'plain'));
    expect(deep).toEqual({code: 201, text: expect.stringContaining(nested(1000, '"plain"'))});
    for (const spec of ['&a [*a]', '"unclosed']) {
      expect(await apply(client, 'tapped', spec)).toEqual(await apply(plane.cluster, 'tapped', spec));
    }
    await until(() => writes.length === 3);
    expect(writes.map(({name, code}) => `${name} ${code}`)).toEqual(['tapped 201', 'tapped 400', 'tapped 400']);
  } finally {
    client.close();
    await tap.close();
  }
});

it('watches an object that is nested too deep, sees it change, and does not pass', async () => {
  const path = save('deep.jsonl');
  await apply(plane.cluster, 'watched', nested(9000, '1'));
  const watch = await startWatch(plane, ['tree/watched', '--record', path, '--report', save('deep.html')]);
  await apply(plane.cluster, 'watched', nested(9000, '2'));
  await watch.waitFor(/"class":"spec"/);
  const {code, report} = await watch.interrupt();
  expect(report.reasons).toContainEqual(expect.stringContaining('Tree watched is nested more than'));
  expect([code, report.counts.changes]).toEqual([3, 1]);
  expect(withReport(await plane.kubectl(['reconcile-check', path, '-ojson'])).report).toEqual(report);
});
