import {UserError} from '../user-error.js';
import {BaseCommand} from './base.js';
import {sandboxFlags, sandboxOptions} from './sandbox-flags.js';

export default class SandboxCommand extends BaseCommand {
  static override summary = 'Run a throw-away real control plane until Ctrl-C';
  static override description =
    'Starts etcd, kube-apiserver, kube-controller-manager and a simulated node on 127.0.0.1, with no Docker and no root. ' +
    "Once it is ready, its kubeconfig's path is the only line on stdout. Stopping it removes everything in it.";
  static override examples = [
    'kubectl reconcile sandbox',
    'kubectl reconcile sandbox --kubernetes-version 1.31',
    "kubectl reconcile sandbox --controllers '*,-deployment,-replicaset'",
  ];
  static override flags = sandboxFlags;

  async run(): Promise<void> {
    const {flags} = await this.parse(SandboxCommand);
    if (this.controllerCommand.length > 0) {
      throw new UserError('The sandbox runs no command. Use kubectl reconcile-stress --sandbox -- COMMAND for that.');
    }
    const {runInForeground} = await import('../sandbox/foreground.js');
    await runInForeground({...sandboxOptions(flags), signal: this.signal});
  }
}
