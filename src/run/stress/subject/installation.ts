import {findIn, mountedRefs, variableRefs} from '../../../controller/pod.js';
import {certificateMounts} from '../../../controller/serving-certificate.js';
import type {Operator} from '../../../controller/stand-in.js';
import {clientsOf, isAdmission} from '../../../controller/webhook-clients.js';
import {groupOf, nameOf, type KubeObject} from '../../../model/object.js';
import {valueAt} from '../../../model/path.js';
import {showList} from '../../../model/words.js';
import type {Discovery} from '../../../kube/discovery.js';
import {textOf} from '../../../kube/body-facts.js';
import {asNew} from './as-new.js';
import {isCrd} from '../../../kube/crd.js';
import {servedType} from './definitions.js';
import {RBAC_GROUP} from './rbac.js';
import {servedWebhooks} from './served-webhooks.js';
import type {Split} from './split.js';
import {manifestOf, type Manifest} from './subject.js';
import {runsPods} from './workloads.js';

const NAMES_SHOWN = 5;

/** How a run uses the manifests that install the operator. */
export interface Installation {
  /** Created once, before the controller starts. None outside a sandbox. */
  objects: Manifest[];
  /** Set if the command replaces the operator's Pod, or serves webhooks. */
  operator?: Operator;
  notes: string[];
}

export interface InstallationRequest {
  discovery: Discovery;
  /** Whether the command gets the environment, identity and webhooks that the manifests give the operator. */
  replacesOperator: boolean;
  /** The sandbox's kubeconfig. */
  sandbox?: string;
  home: string;
  /** The resources of the targets. */
  resources: string[];
}

export function planInstallation(
  split: Split,
  {discovery, replacesOperator, sandbox, home, resources}: InstallationRequest,
): Installation {
  const {workload, installation} = split;
  const namespace = split.pod?.namespace ?? home;
  const pod = replacesOperator ? split.pod : undefined;
  const data = installation.filter(
    ({kind, metadata}) => ['ConfigMap', 'Secret'].includes(kind) && (metadata.namespace ?? namespace) === namespace,
  );
  const issued = installation.flatMap((object) =>
    object.kind === 'Certificate' ? (textOf(valueAt(object, ['spec', 'secretName'])) ?? []) : [],
  );
  // Kubebuilder's scaffold serves no webhooks if this is set.
  const webhooksDisabled = process.env.ENABLE_WEBHOOKS === 'false';
  const fresh = {...split, installation: installation.map(asNew)};
  const webhooks =
    replacesOperator && sandbox && !webhooksDisabled
      ? servedWebhooks(fresh, split.rest.filter(isCrd), data)
      : undefined;
  const operator = pod || webhooks ? {pod, data, issued, webhooks, resources, sandbox} : undefined;

  const notes: string[] = [];
  const noteObjects = (what: string, objects: KubeObject[]): void => {
    if (objects.length > 0) notes.push(`${what}: ${showList(objects.map(nameOf), NAMES_SHOWN)}.`);
  };
  if (workload && pod) {
    const identity = sandbox ? `as ServiceAccount ${namespace}/${pod.serviceAccount}` : 'with your credentials';
    notes.push(
      `The command runs in place of container ${pod.container.name} of ${nameOf(workload.object)}, ${identity}.`,
    );
    const supplied = certificateMounts(pod, issued).map(({secret}) => secret);
    const missing = [...variableRefs(pod), ...mountedRefs(pod)]
      .filter((ref) => !ref.optional && !findIn(data)(ref) && !supplied.includes(ref.name))
      .map(({kind, name}) => `${kind} ${name}`);
    if (missing.length > 0)
      notes.push(`It runs without ${showList(new Set(missing))}, which the manifests do not include.`);
  }
  if (!sandbox) {
    noteObjects('The operator and its webhooks are installed only with --sandbox. Skipped', installation);
    return {objects: [], operator, notes};
  }

  const others = fresh.installation.filter((object) => !workload || nameOf(object) !== nameOf(workload.object));
  // RBAC objects are never skipped, since an operator without its roles would fail with no visible cause.
  const unserved = others.filter((object) => groupOf(object) !== RBAC_GROUP && !servedType(object, discovery));
  const needPods = others.filter(
    (object) => !unserved.includes(object) && (runsPods(object) || object.kind === 'APIService'),
  );
  noteObjects('Skipped, as the sandbox does not serve their kinds', unserved);
  noteObjects('Skipped, as the sandbox runs no containers', needPods);
  const routed = webhooks?.objects ?? [];
  const isRouted = (object: KubeObject): boolean =>
    isAdmission(object)
      ? routed.some((each) => nameOf(each) === nameOf(object))
      : object.kind === 'Service' &&
        routed.flatMap(clientsOf).some(({service}) => service.name === object.metadata.name);
  const objects = others
    .filter((object) => !unserved.includes(object) && !needPods.includes(object) && !isRouted(object))
    .map((given) => {
      const {type, object} = manifestOf(given, discovery);
      const metadata = {
        ...object.metadata,
        namespace: type.namespaced ? object.metadata.namespace || namespace : undefined,
      };
      return {type, object: {...object, metadata}};
    });
  return {objects, operator, notes};
}
