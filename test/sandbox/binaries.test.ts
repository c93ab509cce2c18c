import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {once} from 'node:events';
import {mkdir, readdir, readFile, rm, writeFile} from 'node:fs/promises';
import {createServer} from 'node:http';
import type {AddressInfo} from 'node:net';
import {join} from 'node:path';
import {expect, onTestFinished, test} from 'vitest';
import {stringify} from 'yaml';
import {makeScratchDir} from '../../src/process/scratch.js';
import {findBinaries} from '../../src/sandbox/binaries.js';
import {PLATFORM} from '../../src/sandbox/envtest.js';
import {UserError} from '../../src/model/user-error.js';

/** Finding needs only `--version` from a binary, so scripts stand in for the hundreds of megabytes. */
async function writeBinaries(folder, version, names = ['etcd', 'kube-apiserver', 'kubectl']) {
  await mkdir(folder, {recursive: true});
  for (const name of names)
    await writeFile(join(folder, name), `#!/bin/sh\necho Kubernetes v${version}\n`, {mode: 0o755});
  return folder;
}

/** A machine with an empty cache, no conda client, and an envtest mirror on loopback. */
async function machine(versions = ['1.33.0', '1.34.2', '1.34.10']) {
  const dir = await makeScratchDir();
  const files = new Map<string, Buffer | string>();
  const requests: string[] = [];
  const mirror = createServer((request, response) => {
    requests.push(request.url!);
    response.writeHead(files.has(request.url!) ? 200 : 404).end(files.get(request.url!));
  });
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    mirror.close().closeAllConnections();
    await dir.remove();
  });

  const origin = `http://127.0.0.1:${(mirror.address() as AddressInfo).port}`;
  const releases = {};
  for (const version of versions) {
    await writeBinaries(join(dir.path, version, 'controller-tools/envtest'), version);
    const archive = execFileSync('tar', ['-czf', '-', '-C', join(dir.path, version), 'controller-tools']);
    files.set(`/${version}.tar.gz`, archive);
    const hash = createHash('sha512').update(archive).digest('hex');
    releases[`v${version}`] = {
      [`envtest-v${version}-${PLATFORM}.tar.gz`]: {hash, selfLink: `${origin}/${version}.tar.gz`},
    };
  }
  files.set('/index.yaml', stringify({releases}));

  const env: NodeJS.ProcessEnv = {
    PATH: join(dir.path, 'path'),
    KUBECTL_RECONCILE_CACHE: join(dir.path, 'cache'),
    KUBECTL_RECONCILE_ENVTEST_INDEX: `${origin}/index.yaml`,
  };
  const installClient = async (name, script) => {
    await mkdir(env.PATH!, {recursive: true});
    await writeFile(join(env.PATH!, name), `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`, {mode: 0o755});
  };
  return {path: dir.path, cache: join(dir.path, 'cache', PLATFORM), env, files, requests, installClient};
}

test('downloads the newest patch release once, with progress, and then uses the cache', async () => {
  const {env, cache, requests} = await machine();
  const steps: string[] = [];
  const binaries = await findBinaries({env, progress: (text) => steps.push(text)});
  expect(binaries).toMatchObject({version: '1.34.10', controllerManager: undefined});
  expect(steps.at(-1)).toMatch(/Downloading envtest 1.34.10/);
  expect(await findBinaries({env})).toEqual(binaries);
  expect(requests).toEqual(['/index.yaml', '/1.34.10.tar.gz']);
  expect(await readdir(cache)).toEqual(['1.34.10']);
  expect((await findBinaries({env, version: 'v1.33'})).version).toBe('1.33.0');
});

test('keeps nothing of an archive with the wrong checksum', async () => {
  const {env, cache, files} = await machine();
  files.set('/1.34.10.tar.gz', files.get('/1.34.2.tar.gz')!);
  await expect(findBinaries({env})).rejects.toThrow(/does not match its SHA-512/);
  expect(await readdir(cache)).toEqual([]);
});

test('says what each source lacked', async () => {
  const {env, files} = await machine();
  await expect(findBinaries({env, version: '1.3'})).rejects.toThrow(
    /conda is installed\n.*lists no 1.3 for.*\n.*--assets/,
  );
  files.delete('/1.34.10.tar.gz');
  await expect(findBinaries({env})).rejects.toThrow(/answered 404/);
  files.set('/index.yaml', '<html>Sign in</html>');
  await expect(findBinaries({env})).rejects.toThrow(/is not an index/);
  await expect(findBinaries({env, version: 'latest'})).rejects.toThrow(UserError);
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
  await writeBinaries(join(path, 'forge'), '1.31.4', ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl']);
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
