import {isDeepStrictEqual} from 'node:util';
import type {KubeObject} from '../../../model/object.js';
import {isCustom} from './definitions.js';
import {originOf} from './origin.js';
import {referredFrom} from './references.js';
import {isSame, type Manifest} from './subject.js';

/** Each kind's simplest sample comes before any kind's second, so that a run which is cut short has seen every kind. */
export function orderSamples(samples: Manifest[]): Manifest[] {
  const isRepeat = ({object}: Manifest, index: number): boolean =>
    samples.slice(0, index).some((other) => isDeepStrictEqual(contentOf(other.object), contentOf(object)));
  const bySize = samples
    .filter((each, index) => !isRepeat(each, index))
    .sort((a, b) => annotationsOf(a.object) - annotationsOf(b.object) || sizeOf(a.object) - sizeOf(b.object));
  const rank = (sample: Manifest): number =>
    bySize.filter(({type}) => type.resource === sample.type.resource).indexOf(sample);
  return bySize.toSorted((a, b) => rank(a) - rank(b));
}

/**
 * Which of the `others` a sample needs. `samples` are all that the manifests hold, whether or not they are stressed.
 */
export function neededBy(
  target: Manifest,
  others: Manifest[],
  samples: Manifest[],
  isOneOfSeveral: boolean,
): Manifest[] {
  const fileOf = ({object}: Manifest): string | undefined => originOf(object)?.file;
  const isInTargetFile = (each: Manifest): boolean => fileOf(each) === fileOf(target);
  // If several files have an object of one kind and name, the sample means the one in its own file.
  const isShadowed = (each: Manifest): boolean =>
    isInFolder(each) && !isInTargetFile(each) && others.some((other) => isInTargetFile(other) && isSame(other, each));
  const candidates = others.filter((each) => !isShadowed(each));
  const objects = candidates.map(({object}) => object);
  const needed = referredFrom(target.object, objects);
  const folderSamples = samples.filter((each) => each !== target && isInFolder(each));
  return candidates.filter((each) => {
    const isSample = samples.includes(each);
    // Samples of different kinds often share a name, and that is not a reference.
    if (needed.has(each.object))
      return (
        !isSample ||
        isInTargetFile(each) ||
        !isOneOfSeveral ||
        each.object.metadata.name !== target.object.metadata.name
      );
    if (isSample && isOneOfSeveral) return false;
    if (!isInFolder(each) || isInTargetFile(each) || folderSamples.length === 0) return true;
    if (folderSamples.some((sample) => fileOf(sample) === fileOf(each))) return false;
    // The controller may find a ConfigMap or Secret by a label or a fixed name. Other kinds, such as an autoscaler,
    // would act on the sample.
    const isData = ['ConfigMap', 'Secret'].includes(each.object.kind);
    return (
      !each.type.namespaced ||
      (isData && !folderSamples.some(({object}) => referredFrom(object, objects).has(each.object)))
    );
  });
}

function isInFolder({object}: Manifest): boolean {
  return originOf(object)?.via === 'folder';
}

export function isFolderSample(manifest: Manifest): boolean {
  return isInFolder(manifest) && isCustom(manifest.type);
}

function contentOf(object: KubeObject): unknown {
  return JSON.parse(JSON.stringify(object));
}

/** An annotation often switches on a feature that needs more of the cluster, such as labelled nodes. */
function annotationsOf({metadata}: KubeObject): number {
  return Object.keys(metadata.annotations ?? {}).length;
}

function sizeOf({metadata, ...content}: KubeObject): number {
  const leaves = (value: unknown): number =>
    typeof value === 'object' && value !== null
      ? Object.values(value).reduce<number>((sum, item) => sum + leaves(item), 0)
      : 1;
  return leaves(content);
}
