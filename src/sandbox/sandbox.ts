import {SIMULATED_NODE} from '../model/tool.js';
import type {Cluster} from '../kube/cluster.js';
import {connect} from '../kube/connect.js';
import {makeScratchDir} from '../process/scratch.js';
import {startApiServer, startEtcd, waitForApiServer} from './api-server.js';
import {findBinaries} from './binaries.js';
import type {Binaries} from './binary-folder.js';
import {Components, PortTaken} from './components.js';
import {coverageNotesFor, parseControllers, runs, type ControllerList} from './controller-list.js';
import {checkControllerNames, startControllers} from './controllers.js';
import {ExecResponder, type Exec, type ExecReply} from './exec.js';
import {writeFiles} from './files.js';
import {startKubelet} from './kubelet.js';
import {nodeObject} from './node-object.js';
import {startNode} from './node.js';
import {freePorts} from './ports.js';
import {startStorage} from './storage.js';

export type {Exec};

const PORT_ATTEMPTS = 5;

export interface SandboxOptions {
  /** `1.34`, `1.34.3` or `latest`. */
  version?: string;
  /** A folder that holds the binaries. */
  assets?: string;
  /** As kube-controller-manager's `--controllers`, or `none`. */
  controllers?: string;
  /** More flags for kube-apiserver, by name. They override the sandbox's own. */
  apiServerFlags?: Record<string, string>;
  /** What Pod execs answer. The first that matches wins, and with none an exec succeeds with no output. */
  execReplies?: ExecReply[];
  /** Runs before the controllers start. Install CRDs here: the garbage collector is slow to notice later ones. */
  prepare?: (cluster: Cluster) => Promise<void>;
  progress?: (text: string) => void;
  /** Cancels the start. It has no effect on a sandbox that has started, which its owner may still need to clean up. */
  signal?: AbortSignal;
}

/** A throw-away real control plane. Its simulated node runs in this process, so blocking (execSync) stalls Pods. */
export interface Sandbox {
  /** The path of the administrator's kubeconfig. */
  kubeconfig: string;
  cluster: Cluster;
  /** The path of the audit log: one line at Metadata level for each completed write. */
  auditLog: string;
  version: string;
  binaries: Binaries;
  collectsGarbage: boolean;
  /** Coverage notes: sentences on what can't be checked here. */
  coverageNotes: string[];
  /** Resolves with a message if a component ends by itself. */
  failure: Promise<string>;
  /** Reports each Pod exec from now on. */
  onExec(listener: (exec: Exec) => void): void;
  stop(): Promise<void>;
}

/** Resolves once the API server, the node and the controllers are all running. */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const asked = parseControllers(options.controllers);
  options.progress?.('Looking for the Kubernetes binaries');
  const binaries = await findBinaries(options);
  if (binaries.controllerManager) await checkControllerNames(binaries.controllerManager, asked);

  const controllers = binaries.controllerManager ? asked : [];
  const notes = coverageNotesFor(controllers);
  if (controllers.length < asked.length) {
    notes.unshift(
      `${binaries.folder} has no kube-controller-manager${binaries.failures?.length ? ` (${binaries.failures.join('; ')})` : ''}. Add the binary to it, or install micromamba and then remove or stop using that folder.`,
    );
  }
  if (binaries.unasked?.length)
    notes.push(`Kubernetes ${binaries.version} may not be the latest: ${binaries.unasked.join('; ')}.`);

  for (let attempt = 1; ; attempt++) {
    try {
      return await launch(binaries, controllers, notes, options);
    } catch (error) {
      if (!(error instanceof PortTaken) || attempt === PORT_ATTEMPTS) throw error;
    }
  }
}

async function launch(
  binaries: Binaries,
  controllers: ControllerList,
  notes: string[],
  {apiServerFlags, execReplies, prepare, progress, signal}: SandboxOptions,
): Promise<Sandbox> {
  signal?.throwIfAborted();
  const dir = await makeScratchDir();
  const components = new Components(dir.path, signal);
  const running = new AbortController();
  const execs = new ExecResponder(execReplies);
  const connections: Cluster[] = [];
  let stopped: Promise<void> | undefined;
  const stop = () =>
    (stopped ??= (async () => {
      running.abort();
      for (const connection of connections) connection.close();
      await components.kill();
      await dir.remove();
    })());

  try {
    progress?.(`Starting etcd and kube-apiserver ${binaries.version}`);
    const ports = await freePorts();
    const files = await writeFiles(dir.path, `https://127.0.0.1:${ports.apiServer}`);
    await startEtcd(components, binaries, files, ports);
    await startApiServer(components, binaries, files, ports, controllers, apiServerFlags);
    const cluster = await connect({kubeconfig: files.kubeconfigs.admin});
    connections.push(cluster);
    await waitForApiServer(components, cluster);

    const nodeCluster = await connect({kubeconfig: files.kubeconfigs.node, name: SIMULATED_NODE});
    connections.push(nodeCluster);
    const kubeletPort = await startKubelet(files.kubelet, execs, running.signal);
    const storage = await startStorage(nodeCluster, runs(controllers, 'persistentvolume-binder'), running.signal);
    await startNode(nodeCluster, nodeObject(binaries.version, kubeletPort), storage, running.signal);
    await prepare?.(cluster);

    if (binaries.controllerManager && controllers.length > 0) {
      progress?.('Starting the built-in controllers');
      await startControllers(components, binaries.controllerManager, controllers, files, cluster);
    }
    signal?.throwIfAborted();
    return {
      kubeconfig: files.kubeconfigs.admin,
      cluster,
      auditLog: files.auditLog,
      version: binaries.version,
      binaries,
      collectsGarbage: runs(controllers, 'garbagecollector'),
      coverageNotes: notes,
      failure: components.failure,
      onExec: (listener) => execs.onExec(listener),
      stop,
    };
  } catch (error) {
    await stop();
    throw error;
  }
}
