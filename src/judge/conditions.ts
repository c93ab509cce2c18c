import {isMap, type Json, type JsonMap, type KubeObject} from '../model/object.js';
import {valueAt} from '../model/path.js';

export function conditionsOf(object: KubeObject): JsonMap[] {
  const conditions = valueAt(object, ['status', 'conditions']);
  return Array.isArray(conditions) ? conditions.filter(isMap) : [];
}

export function conditionOf(object: KubeObject, type: string): JsonMap | undefined {
  return conditionsOf(object).find((condition) => condition.type === type);
}

export function isTrue(condition: JsonMap | undefined): condition is JsonMap {
  return ['True', 'true', true].includes(condition?.status as string);
}

/** `Ready is False (Pending: waiting for the database)`. */
export function showCondition({type, status, reason, message}: JsonMap): string {
  const why = [reason, message].filter((text) => typeof text === 'string' && text !== '') as string[];
  return `${textOf(type)} is ${textOf(status)}${why.length > 0 ? ` (${why.join(': ')})` : ''}`;
}

function textOf(value: Json | undefined): string {
  return typeof value === 'string' ? value : JSON.stringify(value ?? null);
}

/**
 * The generation that the status describes, from the status itself or else from its conditions. Some controllers put -1
 * or a hash there, which is ignored.
 */
export function observedGeneration(object: KubeObject): number | undefined {
  const {generation} = object.metadata;
  if (generation === undefined) return undefined;
  const usable = (value: Json | undefined): number[] => {
    const number = typeof value === 'string' && /^\d+$/.test(value) ? Number(value) : value;
    return typeof number === 'number' && number >= 1 && number <= generation ? [number] : [];
  };
  const [own] = usable(valueAt(object, ['status', 'observedGeneration']));
  if (own !== undefined) return own;
  // Another condition may get the new generation as soon as work begins, while Ready still describes the old spec.
  const [ready] = usable(conditionOf(object, 'Ready')?.observedGeneration);
  if (ready !== undefined) return ready;
  const stamped = conditionsOf(object).flatMap((condition) => usable(condition.observedGeneration));
  return stamped.length > 0 ? Math.max(...stamped) : undefined;
}
