import {rm} from 'node:fs/promises';
import {afterAll, beforeAll} from 'vitest';
import type {Cluster} from '../../../src/kube/cluster.js';
import {connect} from '../../../src/kube/connect.js';
import {makeScratchDir} from '../../../src/process/scratch.js';
import {startApiServer, startEtcd, waitForApiServer} from '../../../src/sandbox/api-server.js';
import {findBinaries} from '../../../src/sandbox/binaries.js';
import {Components, PortTaken} from '../../../src/sandbox/components.js';
import {writeFiles} from '../../../src/sandbox/files.js';
import {freePorts} from '../../../src/sandbox/ports.js';

export interface KillablePlane {
  cluster: Cluster;
  kubeconfig: string;
  /** With SIGKILL. */
  killApiServer(): Promise<void>;
  /** On the same port and etcd. */
  startApiServer(): Promise<void>;
  /** Replaces it with an empty one, which counts its versions from the start. */
  replaceEtcd(): Promise<void>;
}

/** The sandbox's etcd and kube-apiserver, each of which a test can kill. Call it at the top of the file. */
export function useKillablePlane(): KillablePlane {
  const plane = {} as KillablePlane;
  const started: Components[] = [];
  let dir: Awaited<ReturnType<typeof makeScratchDir>> | undefined;

  async function stop() {
    (plane as Partial<KillablePlane>).cluster?.close();
    await Promise.all(started.splice(0).map((each) => each.kill()));
    await dir?.remove();
  }

  async function launch() {
    const {path} = (dir = await makeScratchDir());
    const [binaries, ports] = [await findBinaries({}), await freePorts()];
    const files = await writeFiles(path, `https://127.0.0.1:${ports.apiServer}`);
    const start = async (component: typeof startEtcd) => {
      const components = new Components(path);
      started.push(components);
      await component(components, binaries, files, ports);
      return components;
    };
    plane.kubeconfig = files.kubeconfigs.admin;
    plane.cluster = await connect({kubeconfig: plane.kubeconfig});
    let etcd = await start(startEtcd);
    plane.replaceEtcd = async () => {
      await etcd.kill();
      await rm(files.etcdData, {recursive: true});
      etcd = await start(startEtcd);
    };
    plane.startApiServer = async () => {
      const apiServer = await start(startApiServer);
      plane.killApiServer = () => apiServer.kill();
      await waitForApiServer(apiServer, plane.cluster);
    };
    await plane.startApiServer();
  }

  beforeAll(() =>
    launch().catch(async (error: unknown) => {
      if (!(error instanceof PortTaken)) throw error;
      await stop();
      await launch();
    }),
  );
  afterAll(stop);
  return plane;
}
