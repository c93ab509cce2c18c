import {sandboxOptions} from '../../library/options/declarations.js';
import {sandboxOptionsOf} from '../../library/run-options.js';
import {UserError} from '../../model/user-error.js';
import {flagsOf} from '../flags/oclif-flags.js';
import {BaseCommand} from './base.js';

export default class SandboxCommand extends BaseCommand {
  static override summary = 'Run a throw-away real control plane until Ctrl-C.';
  static override description =
    'Starts etcd, kube-apiserver, kube-controller-manager and a simulated node on 127.0.0.1, with no Docker and no root. ' +
    "Once it is ready, its kubeconfig's path is the only line on stdout. Stopping it removes everything in it.";
  static override examples = [
    'kubectl reconcile sandbox',
    'kubectl reconcile sandbox --kubernetes-version 1.31',
    "kubectl reconcile sandbox --controllers '*,-deployment,-replicaset'",
  ];
  static override flags = flagsOf(sandboxOptions);

  async run(): Promise<void> {
    const {given} = await this.parseOptions(sandboxOptions);
    if (this.controllerCommand.length > 0) {
      throw new UserError('The sandbox runs no command. Use kubectl reconcile-stress --sandbox -- COMMAND for that.');
    }
    const {runInForeground} = await import('../sandbox/foreground.js');
    await runInForeground({...sandboxOptionsOf(given), signal: this.signal});
  }
}
