import {execFile} from 'node:child_process';
import {chmod, mkdir, readdir, rename} from 'node:fs/promises';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {parse} from 'yaml';
import {z} from 'zod';
import {download, fetchText, shown} from './download.js';
import type {Installer, Machine} from './installer.js';
import {candidates, minorOf, newestFirst} from './version.js';

const UPSTREAM_INDEX = 'https://raw.githubusercontent.com/kubernetes-sigs/controller-tools/HEAD/envtest-releases.yaml';

const Index = z.object({
  releases: z.record(z.string(), z.record(z.string(), z.object({hash: z.string(), selfLink: z.string()}))),
});

/** Upstream's test binaries, for every platform. They include no controller manager. */
export const envtest: Installer = {
  name: 'envtest archive',
  has: () => ['etcd', 'kube-apiserver', 'kubectl'],
  versions: async (machine) => [...(await archivesFor(machine)).keys()],
  async install(installation) {
    const {version: wanted, missing, platform, workDir, target, progress, signal} = installation;
    progress(`Looking for an envtest archive of Kubernetes ${wanted}`);
    const archives = await archivesFor(installation);
    const all = newestFirst([...archives.keys()]);
    // The etcd of any archive will do for an API server from elsewhere.
    const others = missing.includes('kube-apiserver') ? [] : [...candidates(all, minorOf(wanted)), ...all];
    const [version = ''] = [...candidates(all, wanted), ...others];
    const archive = archives.get(version);
    if (!archive)
      throw new Error(`the index lists no ${wanted} for ${platform}${all[0] ? `; its newest is ${all[0]}` : ''}`);

    const [file, unpacked] = [join(workDir, 'envtest.tar.gz'), join(workDir, 'unpacked')];
    await download({what: `envtest ${version}`, algorithm: 'SHA-512', ...archive}, file, installation);
    await mkdir(unpacked);
    await promisify(execFile)('tar', ['-xzf', file, '-C', unpacked], {signal});
    for (const entry of await readdir(unpacked, {recursive: true, withFileTypes: true})) {
      if (!entry.isFile() || !missing.includes(entry.name)) continue;
      const binary = join(target, 'bin', entry.name);
      await rename(join(entry.parentPath, entry.name), binary);
      await chmod(binary, 0o755);
    }
  },
};

/** By version. */
async function archivesFor(machine: Machine): Promise<Map<string, {url: URL; checksum: string}>> {
  const indexUrl = new URL(machine.env.KUBECTL_RECONCILE_ENVTEST_INDEX || UPSTREAM_INDEX);
  const text = await fetchText(indexUrl, machine);
  let releases;
  try {
    ({releases} = Index.parse(parse(text, {logLevel: 'error'})));
  } catch {
    throw new Error(`${shown(indexUrl)} is not an index of envtest releases`);
  }
  const archives = Object.entries(releases).flatMap(([tag, files]) => {
    const file = files[`envtest-${tag}-${machine.platform}.tar.gz`];
    return file ? [[tag.replace(/^v/, ''), {url: new URL(file.selfLink, indexUrl), checksum: file.hash}] as const] : [];
  });
  return new Map(archives);
}
