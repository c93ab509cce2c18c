import {isMap, nameOf, type KubeObject} from '../../../model/object.js';
import type {Cluster, ResourceType} from '../../../kube/cluster.js';
import {discover} from '../../../kube/discovery.js';
import type {Selection} from '../../../kube/list.js';
import {UserError} from '../../../model/user-error.js';
import {mapOf} from '../../../kube/body-facts.js';

export interface Workload {
  type: ResourceType;
  name: string;
  namespace: string;
}

interface Requirement {
  key: string;
  operator: string;
  values?: string[];
}

/** Undefined unless the text is TYPE/NAME with a type that the server has: `logs/app.log` is only a missing file. */
export async function workloadNamed(text: string, cluster: Cluster): Promise<Omit<Workload, 'namespace'> | undefined> {
  const [, type, name] = /^(\w[\w.-]*)\/([a-z\d][a-z\d.-]*)$/.exec(text) ?? [];
  if (type === undefined || name === undefined) return undefined;
  try {
    return {type: (await discover(cluster)).resolve(type), name};
  } catch (error) {
    if (error instanceof UserError) return undefined;
    throw error;
  }
}

/** Selects a workload's current and future Pods. */
export function podsOf(workload: KubeObject): Selection {
  if (workload.kind === 'Pod') return {fieldSelector: `metadata.name=${workload.metadata.name}`};
  const selector = mapOf(mapOf(workload.spec).selector);
  const {matchLabels, matchExpressions} = selector;
  const expressions = (Array.isArray(matchExpressions) ? matchExpressions : []) as unknown as Requirement[];
  const terms = [
    // A Service's selector is a bare map of labels.
    ...Object.entries(isMap(matchLabels) ? matchLabels : selector).flatMap(([key, value]) =>
      typeof value === 'string' ? [`${key}=${value}`] : [],
    ),
    ...expressions.map(termOf),
  ];
  if (terms.length > 0) return {labelSelector: terms.join(',')};
  throw new UserError(`${nameOf(workload)} selects no Pods. Name the controller's Deployment, StatefulSet or Pod.`);
}

function termOf({key, operator, values = []}: Requirement): string {
  if (operator === 'Exists') return key;
  return operator === 'DoesNotExist' ? `!${key}` : `${key} ${operator === 'In' ? 'in' : 'notin'} (${values.join()})`;
}
