import {pathTo} from '../../../cleanup/inventory.js';
import type {KubeObject} from '../../../model/object.js';
import {hasCode} from '../../../kube/api-error.js';
import type {Cluster} from '../../../kube/cluster.js';
import type {Discovery} from '../../../kube/discovery.js';
import {CopyNaming, type Layout} from './copy-naming.js';
import {asNew} from '../subject/as-new.js';
import {isCustom} from '../subject/definitions.js';
import type {Manifest, Separation, Subject} from '../subject/subject.js';
import {Spec} from '../values/spec.js';
import type {AllowedReferences} from './allowed-references.js';
import {reachOf, type Reach} from './reach.js';
import {labelsIn, selects, selectorsIn} from './selectors.js';
import type {UserObjects} from './user-objects.js';

/** What is known of the cluster before anything is created. */
export interface Surroundings {
  run: string;
  /** The namespace of the kubeconfig context, or of -n. */
  home: string;
  user: UserObjects;
  allowed: AllowedReferences;
}

export interface Reached extends Reach {
  manifest: Manifest;
}

/**
 * Labels whose values are safe to change. Those with another prefix, such as a service mesh's, often take fixed values.
 */
const FREE_LABEL = /^(?:app\.kubernetes\.io\/)?[^/]+$/;

/** What the copies with this spec would reach. */
export function reachesOf(spec: Spec, layout: Layout, {run, home, user, allowed}: Surroundings): Reached[] {
  const {subject} = spec;
  const naming = new CopyNaming(run, 0, layout, home, subject);
  return [...subject.inputs, subject.target].flatMap((manifest) =>
    reachOf(naming.place(manifest, spec.objectOf(manifest)), naming, user)
      .filter((reach) => !allowed.covers(manifest.object, reach))
      .map((reach) => ({...reach, manifest})),
  );
}

/**
 * Adds the user's ConfigMaps and Secrets that the manifests name to the inputs, since a controller may write to them.
 */
export async function withNamedInputs(
  subject: Subject,
  surroundings: Surroundings,
  cluster: Cluster,
  discovery: Discovery,
): Promise<Subject> {
  const inputs = [...subject.inputs];
  for (const {by, other} of reachesOf(Spec.base(subject, []), 'renamed', surroundings)) {
    if (by !== 'reference' || other?.apiVersion !== 'v1' || !/^(?:ConfigMap|Secret)$/.test(other.kind)) continue;
    const isInput = inputs.some(
      ({object}) => object.kind === other.kind && object.metadata.name === other.metadata.name,
    );
    if (isInput || other.metadata.namespace !== surroundings.home || isChildOfTargetKind(other, subject)) continue;
    const type = discovery.typeOf(other);
    try {
      inputs.unshift({
        type,
        isImplied: true,
        object: asNew(await cluster.request('GET', pathTo({type, object: other}))),
      });
    } catch (error) {
      if (!hasCode(error, 403, 404)) throw error;
    }
  }
  return {...subject, inputs};
}

/**
 * The names and labels to make unique to each trial, so that its copies still work and don't affect the user's objects.
 */
export function separationFor(subject: Subject, specs: Spec[], surroundings: Surroundings): Separation {
  const reaches = specs.flatMap((spec) => reachesOf(spec, 'renamed', surroundings));
  const versions = (manifest: Manifest): KubeObject[] => specs.map((spec) => spec.objectOf(manifest));
  const manifests = [...subject.inputs, subject.target];
  const pods = manifests
    .flatMap(versions)
    .flatMap(labelsIn)
    .filter(({kind}) => kind === 'Pod');
  const unknownSelectors = surroundings.user.cannotList('Service') ? pods : [];
  return {
    names: new Set(
      reaches.flatMap(({by, other}) =>
        by === 'reference' && other && isChildOfTargetKind(other, subject) ? other.metadata.name : [],
      ),
    ),
    labels: new Set([
      ...reaches.flatMap(({label}) => label ?? []),
      ...unknownSelectors.flatMap(({labels}) =>
        Object.entries(labels).flatMap(([key, value]) => (FREE_LABEL.test(key) ? `${key}=${value}` : [])),
      ),
    ]),
    narrowed: new Set(
      manifests.filter(
        (manifest) =>
          !isCustom(manifest.type) &&
          /^(?:NetworkPolicy|PodDisruptionBudget)$/.test(manifest.type.kind) &&
          versions(manifest)
            .flatMap(selectorsIn)
            .some((selector) => selector.sought.length === 0 && pods.some((each) => selects(selector, each))),
      ),
    ),
  };
}

/** If the controller created the named object, the field that names it sets a child's name, and is not a reference. */
function isChildOfTargetKind({metadata}: KubeObject, {target}: Subject): boolean {
  return (
    metadata.ownerReferences?.some(({kind, controller}) => controller === true && kind === target.type.kind) ?? false
  );
}
