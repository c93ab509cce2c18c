import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {once} from 'node:events';
import {mkdir, writeFile} from 'node:fs/promises';
import {createServer} from 'node:http';
import type {AddressInfo} from 'node:net';
import {join} from 'node:path';
import {onTestFinished} from 'vitest';
import {stringify} from 'yaml';
import {makeScratchDir} from '../../src/process/scratch.js';
import {PLATFORM} from '../../src/sandbox/installer.js';

export const ALL = ['etcd', 'kube-apiserver', 'kube-controller-manager', 'kubectl'];

/** Finding needs only `--version` from a binary, so scripts stand in for the hundreds of megabytes. */
const scriptOf = (version: string, source: string) => `#!/bin/sh\necho Kubernetes v${version} # ${source}\n`;

export async function writeBinaries(folder, version, names = ['etcd', 'kube-apiserver', 'kubectl'], source = '') {
  await mkdir(folder, {recursive: true});
  for (const name of names) await writeFile(join(folder, name), scriptOf(version, source), {mode: 0o755});
  return folder;
}

/** A machine with an empty cache, no conda client, and mirrors of envtest and of Kubernetes' releases on loopback. */
export async function machine(versions = ['1.33.0', '1.34.2', '1.34.10'], platform = PLATFORM) {
  const dir = await makeScratchDir();
  const files = new Map<string, Buffer | string>();
  const requests: string[] = [];
  const mirror = createServer(({url = ''}, response) => {
    requests.push(url);
    // GitHub answers a download with a redirect.
    if (url.startsWith('/moved')) return void response.writeHead(302, {location: url.replace('/moved', '')}).end();
    response.statusCode = files.has(url) ? 200 : 404;
    response.end(files.get(url));
  });
  await once(mirror.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(async () => {
    mirror.close().closeAllConnections();
    await dir.remove();
  });

  const {port} = mirror.address() as AddressInfo;
  const releases = {};
  for (const version of versions) {
    await writeBinaries(join(dir.path, version, 'controller-tools/envtest'), version, undefined, 'envtest');
    const archive = execFileSync('tar', ['-czf', '-', '-C', join(dir.path, version), 'controller-tools']);
    files.set(`/${version}.tar.gz`, archive);
    const hash = createHash('sha512').update(archive).digest('hex');
    releases[`v${version}`] = {
      [`envtest-v${version}-${platform}.tar.gz`]: {hash, selfLink: `/moved/${version}.tar.gz`},
    };
    const manager = `/release/v${version}/bin/${platform.replace('-', '/')}/kube-controller-manager`;
    files.set(manager, scriptOf(version, 'release'));
    files.set(`${manager}.sha256`, `${createHash('sha256').update(files.get(manager)!).digest('hex')}\n`);
  }
  files.set('/index.yaml', stringify({releases}));

  const env: NodeJS.ProcessEnv = {
    PATH: join(dir.path, 'path'),
    KUBECTL_RECONCILE_CACHE: join(dir.path, 'cache'),
    KUBECTL_RECONCILE_ENVTEST_INDEX: `http://127.0.0.1:${port}/index.yaml`,
    KUBECTL_RECONCILE_RELEASES: `http://127.0.0.1:${port}/release/`,
  };
  const installClient = async (name, script) => {
    await mkdir(env.PATH!, {recursive: true});
    await writeFile(join(env.PATH!, name), `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`, {mode: 0o755});
  };
  return {path: dir.path, cache: join(dir.path, 'cache', platform), port, env, files, requests, installClient};
}
