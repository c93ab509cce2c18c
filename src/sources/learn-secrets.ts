import {rememberSecret} from '../model/redact.js';
import type {Cluster} from '../kube/cluster.js';
import {SECRETS} from '../kube/core.js';
import {list} from '../kube/list.js';
import {UserError} from '../model/user-error.js';

/**
 * Registers Secret values for redaction before a controller starts, since it may print one at once. If they can't be
 * listed, the watches report that later.
 */
export async function learnSecrets(
  cluster: Cluster,
  namespace: string | undefined,
  signal: AbortSignal,
): Promise<void> {
  try {
    const {objects} = await list(cluster, SECRETS, {namespace, signal});
    objects.forEach(rememberSecret);
  } catch (error) {
    signal.throwIfAborted();
    if (!(error instanceof UserError)) throw error;
  }
}
