import {readdir, readFile, rm} from 'node:fs/promises';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {UserError} from '../../src/model/user-error.js';
import {findBinaries} from '../../src/sandbox/binaries.js';
import {ALL, machine, writeBinaries} from './machine.js';

test('downloads the newest patch release once, with progress, and then uses the cache', async () => {
  const {env, cache, requests} = await machine();
  const steps: string[] = [];
  const binaries = await findBinaries({env, progress: (text) => steps.push(text)});
  expect(binaries).toMatchObject({version: '1.34.10'});
  expect(steps).toContain('Downloading envtest 1.34.10 (first run only): 0 of 1 MB');
  const before = requests.length;
  expect(await findBinaries({env})).toEqual(binaries);
  expect(requests).toHaveLength(before);
  expect(await readdir(cache)).toEqual(['1.34.10']);
  expect((await findBinaries({env, version: 'v1.33'})).version).toBe('1.33.0');
});

test('keeps nothing of an archive with the wrong checksum', async () => {
  const {env, cache, files} = await machine();
  files.set('/1.34.10.tar.gz', files.get('/1.34.2.tar.gz')!);
  await expect(findBinaries({env})).rejects.toThrow(/does not match its SHA-512/);
  expect(await readdir(cache)).toEqual([]);
});

test('goes on without a controller manager that has the wrong checksum, and says why', async () => {
  const {env, files} = await machine(undefined, 'linux-arm64');
  files.set('/release/v1.34.10/bin/linux/arm64/kube-controller-manager', '#!/bin/sh');
  const {controllerManager, failures} = await findBinaries({env, platform: 'linux-arm64'});
  expect([controllerManager, failures?.at(-1)]).toEqual([undefined, expect.stringContaining('SHA-256')]);
});

test('a later run gets the controller manager whose download failed', async () => {
  const {env, files, cache} = await machine(undefined, 'linux-arm64');
  const find = () => findBinaries({env, platform: 'linux-arm64'});
  const path = '/release/v1.34.10/bin/linux/arm64/kube-controller-manager';
  const manager = files.get(path)!;
  files.delete(path);
  for (const {controllerManager, failures} of [await find(), await find()])
    expect([controllerManager, failures?.at(-1)]).toEqual([undefined, expect.stringContaining('answered 404')]);
  files.set(path, manager);
  expect((await find()).controllerManager).toBe(join(cache, '1.34.10/bin/kube-controller-manager'));
  expect(await readdir(cache)).toEqual(['1.34.10']);
});

test('says what each source lacked', async () => {
  const {env, files} = await machine();
  await expect(findBinaries({env, version: '1.3'})).rejects.toThrow(
    /conda is installed\n.*lists no 1.3 for.*its newest is 1.34.10\n.*--assets/,
  );
  files.delete('/1.34.10.tar.gz');
  await expect(findBinaries({env})).rejects.toThrow(/answered 404/);
  files.set('/index.yaml', '<html>Sign in</html>');
  await expect(findBinaries({env})).rejects.toThrow(/is not an index/);
  await expect(findBinaries({env, version: 'newest'})).rejects.toThrow(UserError);
});

test('parallel installs agree, and a damaged cache is replaced', async () => {
  const {env, cache} = await machine();
  const [first, second] = await Promise.all([findBinaries({env}), findBinaries({env})]);
  expect(second).toEqual(first);
  await rm(first.etcd);
  expect(await findBinaries({env})).toEqual(first);
  expect(await readdir(cache)).toEqual(['1.34.10']);
});

test.each(['micromamba', 'mamba', 'conda'])('prefers %s to the archive', async (client) => {
  const {path, env, requests, installClient} = await machine([]);
  await writeBinaries(join(path, 'forge'), '1.31.4', ALL);
  await installClient(
    client,
    `echo "$@" >> '${path}/calls'; [ $1 = create ] && mkdir "$4" && cp -R '${path}/forge' "$4/bin"`,
  );
  expect((await findBinaries({env, version: '1.31'})).controllerManager).toMatch(
    /1.31.4\/bin\/kube-controller-manager$/,
  );
  expect(await readFile(join(path, 'calls'), 'utf8')).toMatch(/conda-forge kubernetes-server=1.31 .*\nenv remove/);
  expect(requests).toEqual([]);
});

test('falls back to the archive when conda fails', async () => {
  const {env, installClient} = await machine();
  await installClient('conda', 'echo nothing provides it; exit 1');
  expect((await findBinaries({env})).version).toBe('1.34.10');
  await expect(findBinaries({env, version: '1.2'})).rejects.toThrow(/conda exited with code 1\s+nothing provides it/);
});

test('an abort ends the install and tries nothing more', async () => {
  const {env, cache, requests, installClient} = await machine([]);
  await installClient('conda', 'sleep 600');
  const abort = new AbortController();
  const finding = findBinaries({env, signal: abort.signal, progress: () => abort.abort(new Error('enough'))});
  await expect(finding).rejects.toThrow('enough');
  expect([requests, await readdir(cache)]).toEqual([[], []]);
});

test('a named folder comes first, and is never silently passed over', async () => {
  const {path, env, cache} = await machine([]);
  await writeBinaries(join(cache, '1.34.1'), '1.34.1');
  env.KUBEBUILDER_ASSETS = await writeBinaries(join(path, 'variable'), '1.30.0');
  const assets = await writeBinaries(join(path, 'flag'), '1.29.0');
  expect((await findBinaries({env})).version).toBe('1.30.0');
  expect((await findBinaries({env, assets})).version).toBe('1.29.0');
  await expect(findBinaries({env, version: '1.34'})).rejects.toThrow(/1.30.0, not 1.34. Point KUBEBUILDER_ASSETS/);
  await expect(findBinaries({env, assets: path})).rejects.toThrow(
    /no executable etcd or kube-apiserver. Point --assets/,
  );
});
