// The values with which a Pod can't start in the sandbox. Any other image, selector or request works there, so that a
// sample runs as it is. No real cluster could start such a Pod either.
import {isMap, type Json} from './object.js';
import type {V1Container, V1PodSpec} from './pod-spec.js';
import {quantityOf} from './quantity.js';

/** An image that has this anywhere in its name or tag can't be pulled. */
export const NO_SUCH_IMAGE = 'no-such-image';
/**
 * The label that the node doesn't have. It counts as having every other. A key with the tool's own prefix would not do,
 * since those are left out of comparisons.
 */
export const NO_SUCH_NODE = 'example.invalid/no-such-node';
/** A million CPUs. A request for this many or more can't be met. */
export const TOO_MANY_CPUS = '1M';

const NEED_NO_LABEL = ['NotIn', 'DoesNotExist'];

export function isUnpullable({image}: Pick<V1Container, 'image'>): boolean {
  return image?.includes(NO_SUCH_IMAGE) ?? false;
}

/** What rules the node out, in the scheduler's words. */
export function whyUnschedulable(spec: V1PodSpec): string | undefined {
  if (needsMissingLabel(spec)) return "node(s) didn't match Pod's node affinity/selector";
  return containersOf(spec).some(({resources}) => isTooManyCpus(resources?.requests?.cpu))
    ? 'Insufficient cpu'
    : undefined;
}

/** Why a Pod with this spec can't start, if it can't. */
export function whyUnstartable(spec: V1PodSpec | undefined): string | undefined {
  if (!spec) return undefined;
  if (whyUnschedulable(spec) !== undefined) return 'cannot be scheduled';
  return containersOf(spec).some(isUnpullable) ? 'cannot pull its image' : undefined;
}

/** Whether one of these values is anywhere in it, whatever its shape. */
export function holdsUnstartable(value: Json | undefined): boolean {
  if (typeof value === 'string') return value.includes(NO_SUCH_IMAGE) || value.includes(NO_SUCH_NODE);
  if (Array.isArray(value)) return value.some(holdsUnstartable);
  if (!isMap(value)) return false;
  return NO_SUCH_NODE in value || isTooManyCpus(value.cpu) || Object.values(value).some(holdsUnstartable);
}

function containersOf({initContainers = [], containers = []}: V1PodSpec): V1Container[] {
  return [...initContainers, ...containers];
}

function isTooManyCpus(amount: Json | undefined): boolean {
  if (typeof amount !== 'string' && typeof amount !== 'number') return false;
  // A quantity may also have an exponent, as in 1e6.
  return (quantityOf(String(amount)) ?? Number(amount)) >= (quantityOf(TOO_MANY_CPUS) as number);
}

/** A node has to match only one term of an affinity, but all the expressions in that term. */
function needsMissingLabel({nodeSelector = {}, affinity}: V1PodSpec): boolean {
  const terms = affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution?.nodeSelectorTerms ?? [];
  const unmet = terms.filter(({matchExpressions = []}) =>
    matchExpressions.some(({key, operator}) => key === NO_SUCH_NODE && !NEED_NO_LABEL.includes(operator)),
  );
  return NO_SUCH_NODE in nodeSelector || (terms.length > 0 && unmet.length === terms.length);
}
