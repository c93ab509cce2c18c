import {execFile} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {expect, test} from 'vitest';
import type {Binaries} from '../../src/sandbox/binary-folder.js';
import {findBinaries, sandboxVersion} from '../../src/sandbox/binaries.js';
import {findClient, packagesFor} from '../../src/sandbox/conda.js';
import {ALL, machine, writeBinaries} from './machine.js';

/** Where etcd, the API server and the controller manager came from. */
const sourcesOf = ({etcd, apiServer, controllerManager}: Binaries) =>
  [etcd, apiServer, controllerManager].map((path) => path && /# (.*)/.exec(readFileSync(path, 'utf8'))![1]);

/** Its conda-forge has 1.34.3, and has etcd for x86-64 Linux only. */
async function machineWith(platform: string, hasConda: boolean) {
  const made = await machine(['1.34.1', '1.36.2'], platform);
  const forge = await writeBinaries(join(made.path, 'forge'), '1.34.3', ALL, 'conda');
  const script = `case "$*" in
    search*) echo '{"pkgs": [{"version": "1.34.3"}]}' ;;
    ${platform === 'linux-amd64' ? '' : '*etcd*) echo nothing provides etcd; exit 1 ;;'}
    create*=1.34*) mkdir "$4" && cp -R '${forge}' "$4/bin" ;;
    create*) echo nothing provides it; exit 1 ;;
  esac`;
  if (hasConda) await made.installClient('micromamba', script);
  return made;
}

test.each([
  ['linux-amd64', true, '1.34.3', ['conda', 'conda', 'conda']],
  ['linux-arm64', true, '1.34.3', ['envtest', 'conda', 'conda']],
  ['darwin-arm64', true, '1.34.3', ['envtest', 'conda', 'conda']],
  ['linux-amd64', false, '1.34.1', ['envtest', 'envtest', 'release']],
  ['linux-arm64', false, '1.34.1', ['envtest', 'envtest', 'release']],
  ['darwin-amd64', false, '1.34.1', ['envtest', 'envtest', undefined]],
])('%s, with conda %s, gets %s from %j', async (platform, hasConda, version, sources) => {
  const {env} = await machineWith(platform, hasConda);
  const binaries = await findBinaries({env, platform});
  expect([binaries.version, sourcesOf(binaries)]).toEqual([version, sources]);
});

test.each([
  ['linux-amd64', ['envtest', 'envtest', 'release']],
  ['darwin-arm64', ['envtest', 'envtest', undefined]],
])('on %s, latest is the newest of any source, and works offline afterwards', async (platform, sources) => {
  const {env, files} = await machineWith(platform, true);
  const binaries = await findBinaries({env, platform, version: 'latest'});
  expect([binaries.version, sourcesOf(binaries)]).toEqual(['1.36.2', sources]);
  expect(binaries.unasked).toEqual([]);
  files.clear();
  expect(await findBinaries({env, platform, version: 'latest'})).toMatchObject({
    folder: binaries.folder,
    unasked: [expect.stringContaining('index.yaml answered 404')],
  });
});

test('an etcd on PATH spares a Mac the archive', async () => {
  const {env, requests} = await machineWith('darwin-arm64', true);
  await writeBinaries(env.PATH, '3.6.0', ['etcd'], 'PATH');
  expect(sourcesOf(await findBinaries({env, platform: 'darwin-arm64'}))).toEqual(['PATH', 'conda', 'conda']);
  expect(requests).toEqual([]);
});

test.each([
  ['does not run', 'exit 127'],
  ["is a shim that needs the user's home", '[ -d "$HOME" ] && echo 3.6.0'],
  ["is a shim that needs the project's folder", '[ -e package.json ] && echo 3.6.0'],
])('one that %s is passed over, with the other binaries on PATH', async (_, script) => {
  const {env, installClient} = await machineWith('darwin-arm64', true);
  await writeBinaries(env.PATH, '1.33.5', ALL, 'PATH');
  await installClient('etcd', script);
  expect(sourcesOf(await findBinaries({env, platform: 'darwin-arm64'}))).toEqual(['envtest', 'conda', 'conda']);
});

test('binaries on PATH are used, unless another version is asked for', async () => {
  const {env, requests} = await machineWith('linux-arm64', false);
  await writeBinaries(env.PATH, '1.33.5', ALL, 'PATH');
  const find = (version?: string) => findBinaries({env, version, platform: 'linux-arm64'});
  for (const version of [undefined, '1.33']) expect(sourcesOf(await find(version))).toEqual(['PATH', 'PATH', 'PATH']);
  expect(requests).toEqual([]);
  expect(sourcesOf(await find('1.36'))).toEqual(['envtest', 'envtest', 'release']);
});

test('the version that charts are rendered for is that of the binaries, and none are installed for it', async () => {
  const {path, env, requests} = await machineWith('linux-arm64', false);
  const versionWith = (more = {}) => sandboxVersion({env, platform: 'linux-arm64', ...more});
  expect(await versionWith()).toBe('1.34');
  await writeBinaries(env.PATH, '1.33.5', ALL);
  expect(await versionWith()).toBe('1.33.5');
  expect(await versionWith({assets: await writeBinaries(join(path, 'assets'), '1.29.0')})).toBe('1.29.0');
  expect(await versionWith({version: 'v1.31'})).toBe('1.31');
  expect(requests).toEqual([]);
});

test('those with no matching controller manager are used only if no source answers', async () => {
  const {env, files} = await machineWith('linux-arm64', false);
  await writeBinaries(env.PATH, '1.33.5', undefined, 'PATH');
  await writeBinaries(env.PATH, '1.28.0', ['kube-controller-manager'], 'PATH');
  files.clear();
  expect(sourcesOf(await findBinaries({env, platform: 'linux-arm64'}))).toEqual(['PATH', 'PATH', undefined]);
});

test.each([
  ['linux-amd64', 'linux-64'],
  ['linux-arm64', 'linux-aarch64'],
  ['darwin-amd64', 'osx-64'],
  ['darwin-arm64', 'osx-arm64'],
])("a real client solves %s's packages, in a channel laid out like conda-forge", async (platform, subdir) => {
  const {path, port, files} = await machine([]);
  const packages = [
    ['kubernetes-server', '1.34.3'],
    ['kubernetes-client', '1.34.3'],
  ];
  if (subdir === 'linux-64') packages.push(['etcd', '3.4.16']);
  const records = packages.map(([name, version]) => [
    `${name}-${version}-0.tar.bz2`,
    {name, version, subdir, build: '0', build_number: 0, depends: [], size: 1, md5: '0'.repeat(32)},
  ]);
  files.set(`/forge/${subdir}/repodata.json`, JSON.stringify({info: {subdir}, packages: Object.fromEntries(records)}));
  files.set('/forge/noarch/repodata.json', JSON.stringify({info: {subdir: 'noarch'}, packages: {}}));
  const solve = (specs: string[]) => {
    const from = ['--override-channels', '--channel', `http://127.0.0.1:${port}/forge`];
    const args = ['create', '--dry-run', '--yes', '--prefix', join(path, 'prefix'), ...from, ...specs];
    const env = {PATH: process.env.PATH, HOME: path, CONDA_SUBDIR: subdir, CONDA_PKGS_DIRS: join(path, 'packages')};
    return promisify(execFile)(findClient(process.env), args, {env}).then(
      () => true,
      () => false,
    );
  };
  expect([await solve(packagesFor(platform, '1.34')), await solve(['etcd'])]).toEqual([true, subdir === 'linux-64']);
});
