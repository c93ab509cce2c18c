import {groupOf, type KubeObject} from '../model/object.js';
import type {NormalisedObject} from './end-state/normalise.js';
import {isInactive} from './kinds.js';

/** These are meant to be deleted and made again, whatever their names. */
const DISPOSABLE = new Set(['/Pod', 'batch/Job']);
const WITH_DATA = new Set(['/PersistentVolumeClaim', '/PersistentVolume', 'apps/StatefulSet']);

/** Whether it is a child that another can't simply stand in for. One with a generated name is one of many alike. */
export function isMeantToLast({
  role,
  generated,
  source,
}: Pick<NormalisedObject, 'role' | 'generated' | 'source'>): boolean {
  if (role !== 'child' || generated || source.metadata.generateName !== undefined) return false;
  return !DISPOSABLE.has(kindOf(source)) && (holdsData(source) || !isInactive(source));
}

/** Whether it is a volume, or runs the Pods that have them. */
export function holdsData(object: KubeObject): boolean {
  return WITH_DATA.has(kindOf(object));
}

function kindOf(object: KubeObject): string {
  return `${groupOf(object)}/${object.kind}`;
}
