import {mountedRefs, variableRefs, type OperatorPod} from '../../../controller/pod.js';
import {clientsOf, isAdmission, type WebhookClient} from '../../../controller/webhook-clients.js';
import {groupOf, type KubeObject} from '../../../model/object.js';
import {valueAt} from '../../../model/path.js';
import type {Discovery} from '../../../kube/discovery.js';
import type {Target} from '../../../kube/target.js';
import {isCrd} from '../../../kube/crd.js';
import {isCustom, servedBy, servedType} from './definitions.js';
import {matchesLabels} from './match-labels.js';
import {originOf} from './origin.js';
import {refersTo} from './references.js';
import {podOf, type Workload} from './workloads.js';

/** Add-ons that operators often depend on. Their controllers run only on a real cluster. */
const ADD_ON_GROUP = /(?:^|\.)cert-manager\.io$|^monitoring\.coreos\.com$/;

export interface SplitRequest {
  manifests: KubeObject[];
  /** The positional arguments. */
  target: string[];
  discovery: Discovery;
  /** What followed `--operator`. */
  operator?: string;
  hasCommand: boolean;
  /** The namespace of objects that name none. */
  home: string;
}

/** The manifests, split into what installs the operator and what it reconciles. CRDs stay with the rest. */
export interface Split {
  workload?: Workload;
  pod?: OperatorPod;
  installation: KubeObject[];
  rest: KubeObject[];
}

/**
 * `named` is the target on the command line. With no `workload`, only webhooks and add-ons count as the installation.
 */
export function splitAround(request: SplitRequest, named?: Target, workload?: Workload, container?: string): Split {
  const {manifests, discovery, home} = request;
  const pod = workload && podOf(workload, home, container);
  const defined = new Set(
    manifests
      .filter(isCrd)
      .flatMap(servedBy)
      .map(({type}) => `${groupOf(type)}/${type.kind}`),
  );
  const isDefined = (object: KubeObject): boolean => defined.has(`${groupOf(object)}/${object.kind}`);
  const isAddOn = (object: KubeObject): boolean => ADD_ON_GROUP.test(groupOf(object)) && !isDefined(object);
  const candidates = manifests.filter(
    (object) => !isCrd(object) && !(named?.name !== undefined && isNamed(object, named)),
  );

  const operatorParts = new Set(candidates.filter((object) => isWebhookPart(object, manifests, request)));
  if (workload && pod) for (const object of candidates) if (isPartOf(object, workload, pod)) operatorParts.add(object);
  const sources = new Set(workload ? [...operatorParts].map(sourceOf) : []);
  const inSameSources = candidates.filter((object) => !operatorParts.has(object) && sources.has(sourceOf(object)));
  const elsewhere = manifests.filter((object) => !operatorParts.has(object) && !inSameSources.includes(object));

  // An object in the installation's own files counts as a sample only if no other file has one.
  const isSample = (object: KubeObject): boolean =>
    named
      ? isNamed(object, named)
      : isCustom(object) && !isAddOn(object) && servedType(object, discovery) !== undefined;
  const isInput = (object: KubeObject): boolean => ['ConfigMap', 'Secret'].includes(object.kind);
  let samples = [...elsewhere, ...inSameSources].filter(isSample);
  if (!named && samples.length === 0 && !elsewhere.some((object) => servedType(object, discovery)?.namespaced))
    samples = defined.size === 0 ? inSameSources.filter(isInput) : [];
  if (samples.some((sample) => !inSameSources.includes(sample) && !sources.has(sourceOf(sample))))
    samples = samples.filter((sample) => !inSameSources.includes(sample));
  const goesWithSample = (object: KubeObject): boolean =>
    samples.some(
      (sample) =>
        sample === object ||
        (sourceOf(sample) === sourceOf(object) &&
          (refersTo(sample, object) || (isInput(object) && object.metadata.namespace === sample.metadata.namespace))),
    );

  const installation = new Set([...operatorParts, ...inSameSources.filter((object) => !goesWithSample(object))]);
  const unserved = candidates.filter((object) => isAddOn(object) && !servedType(object, discovery));
  if (samples.length > 0 || workload) for (const object of unserved) installation.add(object);
  return {
    workload,
    pod,
    installation: manifests.filter((object) => installation.has(object)),
    rest: manifests.filter((object) => !installation.has(object)),
  };
}

/** A command is assumed to serve the webhooks that are behind Services, even if the manifests have no workload. */
function isWebhookPart(object: KubeObject, manifests: KubeObject[], {hasCommand}: SplitRequest): boolean {
  if (!hasCommand) return false;
  if (isAdmission(object)) return clientsOf(object).length > 0;
  const {name, namespace} = object.metadata;
  const isCalled = ({service}: WebhookClient): boolean =>
    service.name === name && (namespace ?? service.namespace) === service.namespace;
  return object.kind === 'Service' && manifests.flatMap(clientsOf).some(isCalled);
}

function isPartOf(object: KubeObject, workload: Workload, pod: OperatorPod): boolean {
  if (object === workload.object || workload.grants.objects.includes(object)) return true;
  const {name, namespace = pod.namespace} = object.metadata;
  if (object.apiVersion !== 'v1' || namespace !== pod.namespace) return false;
  if (object.kind === 'ServiceAccount') return name === pod.serviceAccount;
  if (object.kind === 'Service')
    return matchesLabels(valueAt(object, ['spec', 'selector']), pod.template.metadata?.labels);
  return [...mountedRefs(pod), ...variableRefs(pod)].some((ref) => ref.kind === object.kind && ref.name === name);
}

/** A chart or a kustomization is one source, and so is each plain file. */
function sourceOf(object: KubeObject): string | undefined {
  const origin = originOf(object);
  return origin?.via === 'helm' || origin?.via === 'kustomize' ? `${origin.via} ${origin.given}` : origin?.file;
}

export function isNamed(object: KubeObject, {type, name = object.metadata.name}: Target): boolean {
  return object.kind === type.kind && groupOf(object) === groupOf(type) && object.metadata.name === name;
}
