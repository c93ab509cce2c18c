import {creatorOf} from '../../../cleanup/run-labels.js';
import {nameOf, type KubeObject} from '../../../model/object.js';
import {UserError} from '../../../model/user-error.js';
import {ApiError, hasCode} from '../../../kube/api-error.js';
import {pathOf, type Cluster} from '../../../kube/cluster.js';
import {Copy, isWebhookDown} from '../copies/copy.js';
import {CopyNaming} from '../reach/copy-naming.js';
import {isCustom} from '../subject/definitions.js';
import type {Subject} from '../subject/subject.js';
import {Spec} from '../values/spec.js';
import type {TestCluster} from './test-cluster.js';

/**
 * Marks the subjects whose target the server would store under its own name, and not under a copy's. Throws if the
 * copies would need a name that is in use. It stores nothing.
 */
export async function markSingletons(
  {cluster, sandbox, subjects}: Pick<TestCluster, 'cluster' | 'sandbox' | 'subjects'>,
  run: string,
  sameNamespace: boolean,
): Promise<void> {
  for (const subject of subjects.filter(({target}) => isCustom(target.type))) {
    const refusalOf = (isSingleton: boolean): Promise<ApiError | undefined> =>
      dryRun(cluster, {...subject, isSingleton}, run);
    const ofOtherName = await refusalOf(false);
    if (!hasCode(ofOtherName, 400, 403, 422, 500) || isWebhookDown(ofOtherName)) continue;
    // The server looks for an existing object last, after validation and admission.
    const ofOwnName = await refusalOf(true);
    if (ofOwnName && ofOwnName.reason !== 'AlreadyExists') continue;
    subject.isSingleton = true;
    if (subject.target.type.namespaced && !sameNamespace) continue;
    const holder = await holderOfName(cluster, subject, cluster.namespace);
    const cause = `The server accepts no other name (${ofOtherName.message})`;
    if (holder) throw nameInUse(holder, cause, sandbox !== undefined);
  }
}

/** The object that has the target's own name. One that the user may not read is taken to exist. */
export async function holderOfName(
  cluster: Cluster,
  {target: {type, object}}: Subject,
  namespace: string,
): Promise<KubeObject | undefined> {
  try {
    return await cluster.request('GET', pathOf(type, namespace, object.metadata.name));
  } catch (error) {
    if (!hasCode(error, 403, 404)) throw error;
    return error.code === 403 ? object : undefined;
  }
}

/** `cause` is a clause on why the copies need the holder's name. */
export function nameInUse(holder: KubeObject, cause: string, isSandbox: boolean): UserError {
  const run = creatorOf(holder);
  const where = holder.metadata.namespace === undefined ? 'a cluster' : 'a namespace (-n NAME)';
  let fix = `Use --sandbox, or ${where} that has no such object.`;
  if (isSandbox) fix = 'If the controller creates it by itself, turn that off.';
  if (run !== undefined) fix = `Run ${run} made it: wait for that to end, or run: kubectl reconcile cleanup ${run}`;
  return new UserError(
    `${nameOf(holder)} exists already, and was left alone. ${cause}, so no copy can be stressed beside it. ${fix}`,
  );
}

async function dryRun(cluster: Cluster, subject: Subject, run: string): Promise<ApiError | undefined> {
  const copy = new Copy(cluster, subject, new CopyNaming(run, 0, 'renamed', cluster.namespace, subject));
  try {
    await copy.dryRun(Spec.base(subject, []), subject.target);
    return undefined;
  } catch (error) {
    if (error instanceof ApiError) return error;
    throw error;
  }
}
