import {spawn} from 'node:child_process';
import {createHash, randomUUID} from 'node:crypto';
import {existsSync} from 'node:fs';
import {mkdir, rename, writeFile} from 'node:fs/promises';
import {join} from 'node:path';
import {build} from 'esbuild';
import {widgetCrd} from '../../src/demo/manifests.js';
import {STARTED} from '../../src/demo/runtime/log.js';
import type {Cluster} from '../../src/kube/cluster.js';
import {untilServed} from '../../src/run/stress/subject/definitions.js';

const root = join(import.meta.dirname, '..', '..');
const controllers = join(root, 'test', 'controllers');
const cache = join(root, 'node_modules', '.cache', 'test-controllers');
const bundles = new Map<string, Promise<string>>();

/** The path of a manifest in test/controllers. */
export function manifest(file: string): string {
  return join(controllers, file);
}

/** Resolves once discovery lists Widgets, which is some time after their CRD is stored. */
export async function installWidgets(cluster: Cluster): Promise<void> {
  await cluster.request('POST', '/apis/apiextensions.k8s.io/v1/customresourcedefinitions', {body: widgetCrd});
  await untilServed(cluster, [widgetCrd], new AbortController().signal);
}

/** The argv that runs test/controllers/NAME.ts against the cluster in KUBECONFIG. */
export async function controllerCommand(name: string): Promise<string[]> {
  const file = bundles.get(name) ?? bundle(name);
  bundles.set(name, file);
  return [process.execPath, await file];
}

/** Starts a test controller, and resolves once its caches are full. Install the CRD first. */
export async function runController(name: string, kubeconfig: string): Promise<{stop(): Promise<void>}> {
  const [command, ...args] = await controllerCommand(name);
  const child = spawn(command!, args, {
    env: {...process.env, KUBECONFIG: kubeconfig},
    stdio: ['ignore', 'ignore', 'pipe'],
  });
  const kill = () => child.kill('SIGKILL');
  process.once('exit', kill);
  const closed = new Promise((resolve) => child.once('close', resolve)).then(() => process.off('exit', kill));

  await new Promise<void>((resolve, reject) => {
    let output = '';
    child.once('error', reject);
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      output = output.slice(-4000) + text;
      if (output.includes(STARTED)) resolve();
    });
    void closed.then(() => reject(new Error(`Test controller ${name} exited before it was ready:\n${output}`)));
  });

  return {
    async stop() {
      kill();
      await closed;
    },
  };
}

/** Named by content and renamed into place, so parallel test files never run a stale or half-written bundle. */
async function bundle(name: string): Promise<string> {
  const {outputFiles} = await build({
    absWorkingDir: root,
    entryPoints: [join(controllers, `${name}.ts`)],
    bundle: true,
    write: false,
    format: 'esm',
    platform: 'node',
    target: 'node20',
    external: ['typescript'],
    banner: {
      js: "import {createRequire as __createRequire} from 'node:module'; const require = __createRequire(import.meta.url);",
    },
  });
  const {contents} = outputFiles[0]!;
  const file = join(cache, `${name}-${createHash('sha256').update(contents).digest('hex').slice(0, 12)}.mjs`);
  if (!existsSync(file)) {
    const draft = `${file}.${randomUUID()}`;
    await mkdir(cache, {recursive: true});
    await writeFile(draft, contents);
    await rename(draft, file);
  }
  return file;
}
