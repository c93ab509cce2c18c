import {spawn} from 'node:child_process';
import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {afterAll, beforeAll} from 'vitest';
import {startSandbox, type Sandbox, type SandboxOptions} from '../../src/sandbox/sandbox.js';

const root = join(import.meta.dirname, '../..');
const WAIT_MS = 120_000;

export interface KubectlOptions {
  input?: string;
  env?: NodeJS.ProcessEnv;
  cwd?: string;
}

export interface KubectlResult {
  /** Null if a signal ended it. */
  code: number | null;
  stdout: string;
  stderr: string;
}

const leftovers = new Set<() => void>();
afterAll(() => {
  for (const end of leftovers) end();
});

/** Polls until the condition gives something truthy, and returns that. An exception fails at once. */
export async function until<T>(
  condition: () => T | Promise<T>,
  what = condition.toString(),
): Promise<Exclude<NonNullable<T>, false>> {
  for (const deadline = Date.now() + WAIT_MS; Date.now() < deadline; await sleep(50)) {
    const value = await condition();
    if (value) return value as Exclude<NonNullable<T>, false>;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/** Starts real kubectl with our plugins on its PATH. Unless `env` says otherwise, it has no cluster to reach. */
export function spawnKubectl(args: string[], {input, env, cwd = root}: KubectlOptions = {}) {
  const binary = process.env.TEST_KUBECTL!;
  const cache = mkdtempSync(join(tmpdir(), 'kubectl-cache-'));
  const child = spawn(binary, args, {
    cwd,
    env: {
      ...process.env,
      PATH: [join(root, 'bin'), dirname(binary), dirname(process.execPath), process.env.PATH].join(':'),
      KUBECONFIG: join(cache, 'missing-kubeconfig'),
      KUBECACHEDIR: cache,
      KUBERNETES_SERVICE_HOST: undefined,
      FORCE_COLOR: undefined,
      ...env,
    },
  });
  const end = () => void child.kill('SIGKILL');
  leftovers.add(end);
  child.stdin.on('error', () => {}).end(input);

  const text = {stdout: '', stderr: '', both: ''};
  for (const name of ['stdout', 'stderr'] as const) {
    child[name].setEncoding('utf8').on('data', (chunk: string) => {
      text[name] += chunk;
      text.both += chunk;
    });
  }
  let closed = false;
  const done = new Promise<KubectlResult>((resolve, reject) => {
    child.on('error', reject).on('close', (code) => {
      closed = true;
      leftovers.delete(end);
      rmSync(cache, {recursive: true, force: true});
      resolve({code, stdout: text.stdout, stderr: text.stderr});
    });
  });

  return {
    pid: child.pid!,
    /** stdout and stderr so far, interleaved. */
    output: () => text.both,
    async waitFor(pattern: RegExp): Promise<RegExpMatchArray> {
      await until(() => closed || text.both.match(pattern)).catch(() => {});
      const match = text.both.match(pattern);
      if (!match) throw new Error(`kubectl ${args.join(' ')} never printed ${pattern}. It printed:\n${text.both}`);
      return match;
    },
    /** kubectl replaces itself with the plugin, so this reaches the plugin. */
    signal: (name: NodeJS.Signals) => void child.kill(name),
    done,
  };
}

export function kubectl(args: string[], options?: KubectlOptions): Promise<KubectlResult> {
  return spawnKubectl(args, options).done;
}

/** A real control plane for the tests of one file. Call it at the top of the file. */
export function useControlPlane(options?: SandboxOptions) {
  let sandbox: Sandbox | undefined;
  beforeAll(async () => {
    sandbox = await startSandbox(options);
  });
  afterAll(() => sandbox?.stop());

  const started = () => {
    if (!sandbox) throw new Error('The control plane exists only inside tests and hooks.');
    return sandbox;
  };
  const aimed = (given?: KubectlOptions) => ({...given, env: {KUBECONFIG: started().kubeconfig, ...given?.env}});
  return {
    get sandbox() {
      return started();
    },
    get cluster() {
      return started().cluster;
    },
    get kubeconfig() {
      return started().kubeconfig;
    },
    /** Makes a fresh namespace. */
    namespace: async () => {
      const body = {metadata: {generateName: 'test-'}};
      return (await started().cluster.request('POST', '/api/v1/namespaces', {body})).metadata.name;
    },
    kubectl: (args: string[], given?: KubectlOptions) => kubectl(args, aimed(given)),
    spawnKubectl: (args: string[], given?: KubectlOptions) => spawnKubectl(args, aimed(given)),
  };
}
