import {expect, it} from 'vitest';
import {ApiError} from '../../../../src/kube/api-error.js';
import {ServerDryRun} from '../../../../src/run/stress/copies/server-dry-run.js';
import {withOrigin} from '../../../../src/run/stress/subject/origin.js';
import {Spec} from '../../../../src/run/stress/values/spec.js';

const object = {apiVersion: 'example.com/v1', kind: 'Widget', metadata: {name: 'a'}, spec: {}};
const target: any = {
  type: {apiVersion: object.apiVersion},
  object: withOrigin(object, {via: 'file', given: 'a.yaml', file: 'a.yaml', line: 7}),
};
const base = Spec.base({target, inputs: [], shared: []}, [{of: target, path: ['spec', 'image'], values: ['x', 'y']}]);
const variant = base.variants()[0]!;
const down = new ApiError(500, 'InternalError', 'Internal error occurred: failed calling webhook "w": EOF');

/** Answers the dry run of an image with the spec that would be stored, and a resourceVersion. */
type Server = (image: string, call: number) => [spec: object, version?: number];

function copyOn(server: Server, spec?: Spec): any {
  let calls = 0;
  const dryRun = async (tried: Spec) => {
    const [stored, version = 1] = server((tried.objectOf(target).spec as any).image, ++calls);
    return Promise.resolve({...object, metadata: {name: 'a', resourceVersion: String(version)}, spec: stored});
  };
  return {manifests: [target], spec, dryRun};
}

async function dropped(onUpdate: Server, onCreate: Server = (image) => [{image, derived: image}]) {
  const serverDryRun = new ServerDryRun(base);
  await serverDryRun.creates(copyOn(onCreate), [variant]);
  await serverDryRun.update(copyOn(onUpdate, base), variant);
  return [...serverDryRun.dropped.values()];
}

const fail = (error: Error): never => {
  throw error;
};

it.each<[string, Server]>([
  [
    'the controller writes between the two dry runs',
    (image, call) => (call === 1 ? [{image, derived: 'old'}, 1] : [{image, derived: call === 2 ? 'old' : image}, 2]),
  ],
  ['the controller never stops writing', (image, call) => [{image, derived: 'old'}, call]],
  ['the controller has written the new value already', (image) => [{image, derived: 'y'}]],
  ['a 409', (image, call) => (call < 3 ? fail(new ApiError(409, 'Conflict', 'modified')) : [{image, derived: image}])],
  ['a webhook that is down for a while', (image, call) => (call < 9 ? fail(down) : [{image, derived: image}])],
])('keeps a --vary despite %s', async (_, server) => expect(await dropped(server)).toEqual([]));

it('says what a webhook does differently on an update, and what to do', async () => {
  expect(await dropped((image) => [{image, derived: 'x'}])).toEqual([
    'a mutating webhook sets spec.derived differently on an update. Set spec.derived in the manifest to have this value tried',
  ]);
});

it('refuses a --vary on which alone the webhook fails', async () => {
  await expect(dropped((image) => (image === 'y' ? fail(down) : [{image}]))).rejects.toThrow(
    /rejects an update to spec\.image="y".*failed calling webhook/,
  );
});

it('names the file and line of a manifest that the server rejects', async () => {
  const refuse: Server = () => fail(new ApiError(422, 'Invalid', 'spec.size: Required value'));
  await expect(dropped(refuse, refuse)).rejects.toThrow('a.yaml:7: The server rejects Widget a: spec.size');
});
