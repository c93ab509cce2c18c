import {execFile} from 'node:child_process';
import {createHash} from 'node:crypto';
import {createWriteStream} from 'node:fs';
import {chmod, mkdir, readdir, rename} from 'node:fs/promises';
import {join} from 'node:path';
import {pipeline} from 'node:stream/promises';
import {promisify} from 'node:util';
import {parse} from 'yaml';
import {z} from 'zod';
import {messageOf} from '../model/user-error.js';
import {BINARY_NAMES} from './binary-folder.js';
import type {Installation, Installer} from './installer.js';
import {candidates} from './version.js';

const UPSTREAM_INDEX = 'https://raw.githubusercontent.com/kubernetes-sigs/controller-tools/HEAD/envtest-releases.yaml';
const INDEX_TIMEOUT_MS = 30_000;

const Index = z.object({
  releases: z.record(z.string(), z.record(z.string(), z.object({hash: z.string(), selfLink: z.string()}))),
});

/** The platform as Go spells it. */
export const PLATFORM = `${process.platform}-${{x64: 'amd64', ppc64: 'ppc64le'}[process.arch as string] ?? process.arch}`;

interface Archive {
  version: string;
  url: URL;
  sha512: string;
}

/** Upstream's test binaries. They include no controller manager. */
export const envtest: Installer = {
  name: 'envtest archive',
  async install(installation) {
    const file = join(installation.workDir, 'envtest.tar.gz');
    await download(await findArchive(installation), file, installation);

    const unpacked = join(installation.workDir, 'unpacked');
    await mkdir(unpacked);
    await promisify(execFile)('tar', ['-xzf', file, '-C', unpacked], {signal: installation.signal});
    for (const entry of await readdir(unpacked, {recursive: true, withFileTypes: true})) {
      if (!entry.isFile() || !BINARY_NAMES.includes(entry.name)) continue;
      const binary = join(installation.target, 'bin', entry.name);
      await rename(join(entry.parentPath, entry.name), binary);
      await chmod(binary, 0o755);
    }
  },
};

async function findArchive({version: wanted, env, progress, signal}: Installation): Promise<Archive> {
  progress(`Looking for an envtest archive of Kubernetes ${wanted}`);
  const indexUrl = new URL(env.KUBECTL_RECONCILE_ENVTEST_INDEX || UPSTREAM_INDEX);
  const timeout = AbortSignal.timeout(INDEX_TIMEOUT_MS);
  const text = await (await get(indexUrl, signal ? AbortSignal.any([signal, timeout]) : timeout)).text();
  let releases;
  try {
    ({releases} = Index.parse(parse(text, {logLevel: 'error'})));
  } catch {
    throw new Error(`${shown(indexUrl)} is not an index of envtest releases`);
  }
  const versions = Object.keys(releases).map((tag) => tag.replace(/^v/, ''));
  for (const version of candidates(versions, wanted)) {
    const archive = releases[`v${version}`]?.[`envtest-v${version}-${PLATFORM}.tar.gz`];
    if (archive) return {version, url: new URL(archive.selfLink, indexUrl), sha512: archive.hash.toLowerCase()};
  }
  throw new Error(`the index lists no ${wanted} for ${PLATFORM}`);
}

async function download(archive: Archive, file: string, {progress, signal}: Installation): Promise<void> {
  const {body} = await get(archive.url, signal);
  const hash = createHash('sha512');
  await pipeline(async function* () {
    let bytes = 0;
    let shownStep = -1;
    for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
      hash.update(chunk);
      bytes += chunk.length;
      const step = Math.floor(bytes / 10e6);
      if (step > shownStep) progress(`Downloading envtest ${archive.version} (first run only): ${step * 10} MB`);
      shownStep = step;
      yield chunk;
    }
  }, createWriteStream(file));
  if (hash.digest('hex') !== archive.sha512) {
    throw new Error(`${shown(archive.url)} does not match its SHA-512 checksum, so it was discarded`);
  }
}

async function get(url: URL, signal: AbortSignal | undefined): Promise<Response> {
  if (url.username || url.password) throw new Error(`${shown(url)}: credentials in a URL are not supported`);
  const response = await fetch(url, {signal}).catch((error: Error) => {
    throw new Error(`can't reach ${shown(url)} (${messageOf(error.cause ?? error)})`);
  });
  if (response.ok) return response;
  await response.body?.cancel();
  throw new Error(`${shown(url)} answered ${response.status}`);
}

/** Without the query, where a mirror may take a token. */
function shown(url: URL): string {
  return url.origin + url.pathname;
}
