import type {Cluster} from '../../kube/cluster.js';
import {connect} from '../../kube/connect.js';
import {messageOf} from '../../model/user-error.js';
import type {Controller} from './controller.js';
import {log} from './log.js';

export type ControllerClass = new (cluster: Cluster) => Controller;

/**
 * Runs a controller on the cluster in KUBECONFIG until SIGINT or SIGTERM. `name` is its User-Agent and field manager.
 */
export async function serve(Class: ControllerClass, name = 'widget-controller'): Promise<void> {
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => stop.abort());
  let cluster: Cluster | undefined;
  try {
    cluster = await connect({name});
    await new Class(cluster).run(stop.signal);
  } catch (error) {
    if (stop.signal.aborted) return;
    log('error', 'Could not start', {error: messageOf(error)});
    process.exitCode = 1;
  } finally {
    stop.abort();
    cluster?.close();
  }
}
