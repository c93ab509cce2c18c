import {groupOf, type KubeObject} from '../../../model/object.js';
import type {Progress} from '../../../model/progress.js';
import {UserError} from '../../../model/user-error.js';
import {pathOf, type Cluster} from '../../../kube/cluster.js';
import {CRD_TYPE} from '../../../kube/crd.js';
import type {Sandbox, SandboxOptions} from '../../../sandbox/sandbox.js';
import {asNew} from '../subject/as-new.js';
import {isCustom} from '../subject/definitions.js';
import {located} from '../subject/origin.js';
import type {Subject} from '../subject/subject.js';
import {withoutUnreachableWebhooks} from '../subject/webhooks.js';
import {install} from './install.js';

export type SandboxRequest = Pick<SandboxOptions, 'version' | 'controllers' | 'assets' | 'execReplies'>;

export async function startSandboxWithCrds(
  request: SandboxRequest,
  crds: KubeObject[],
  {run, progress, signal}: {run: string; progress: Progress; signal: AbortSignal},
): Promise<Sandbox> {
  const old = crds.find(({apiVersion}) => apiVersion !== CRD_TYPE.apiVersion);
  if (old) {
    const cause = `The CRD ${old.metadata.name} is ${old.apiVersion}, and the sandbox installs only ${CRD_TYPE.apiVersion}.`;
    throw new UserError(located(old, `${cause} Convert it, or generate it again with a current controller-gen.`));
  }
  // A conversion webhook is added later, when the controller is about to serve it.
  const manifests = crds
    .flatMap((crd) => withoutUnreachableWebhooks(crd).object ?? [])
    .map((crd) => ({type: CRD_TYPE, object: asNew(crd)}));
  const {startSandbox} = await import('../../../sandbox/sandbox.js');
  return startSandbox({
    ...request,
    signal,
    progress: (text) => progress.update(text),
    prepare: (cluster) => install(cluster, manifests, run, () => {}, signal),
  });
}

/** Reads from the cluster the CRDs of the subjects' targets and inputs. */
export async function readCrds(subjects: Subject[], cluster: Cluster): Promise<KubeObject[]> {
  const types = subjects
    .flatMap(({target, inputs}) => [target, ...inputs])
    .map(({type}) => type)
    .filter(isCustom);
  const names = new Set(types.map((type) => `${type.plural}.${groupOf(type)}`));
  return Promise.all([...names].map((name) => cluster.request('GET', pathOf(CRD_TYPE, undefined, name))));
}
