import {groupOf, isMap, type JsonMap, type KubeObject} from '../../../model/object.js';
import {mapsAt} from './maps-at.js';
import {matchesLabels} from './match-labels.js';

export const RBAC_GROUP = 'rbac.authorization.k8s.io';

const WRITE_VERBS = ['create', 'update', 'patch', 'delete'];
const EVERYTHING: JsonMap = {apiGroups: ['*'], resources: ['*'], verbs: ['*']};

/** What the manifests let one ServiceAccount do. */
export interface Grants {
  /** Its bindings, and their roles. */
  objects: KubeObject[];
  /** The ServiceAccount's namespace, according to the bindings. */
  namespace?: string;
  /** Whether it may change anything but Events and Leases. */
  writes: boolean;
  allows(verb: string, resource: {apiVersion: string; plural: string}): boolean;
}

export function grantsOf(account: {name: string; namespace?: string}, manifests: KubeObject[]): Grants {
  const rbac = manifests.filter((object) => groupOf(object) === RBAC_GROUP);
  const subjectIn = (binding: KubeObject): JsonMap | undefined =>
    mapsAt(binding, 'subjects').find(
      ({kind, name, namespace}) =>
        kind === 'ServiceAccount' &&
        name === account.name &&
        (!namespace || !account.namespace || namespace === account.namespace),
    );
  const bindings = rbac.filter(subjectIn);
  const refs = bindings.map(({roleRef}) => roleRef).filter(isMap);
  const bound = rbac.filter(({kind, metadata}) => refs.some((ref) => ref.kind === kind && ref.name === metadata.name));
  const selectors = bound.flatMap((role) => mapsAt(role, 'aggregationRule', 'clusterRoleSelectors'));
  const aggregated = rbac.filter(
    (role) =>
      role.kind === 'ClusterRole' &&
      selectors.some(({matchLabels}) => matchesLabels(matchLabels, role.metadata.labels)),
  );
  const roles = [...bound, ...aggregated];
  const rules = roles.flatMap((role) => mapsAt(role, 'rules'));
  if (refs.some(({name}) => name === 'cluster-admin')) rules.push(EVERYTHING);
  const has = (list: unknown, item: string): boolean =>
    Array.isArray(list) && (list.includes(item) || list.includes('*'));
  return {
    objects: [...bindings, ...roles],
    namespace: bindings.map((binding) => subjectIn(binding)?.namespace).find((each) => typeof each === 'string'),
    writes: rules.some(
      ({verbs, resources}) =>
        WRITE_VERBS.some((verb) => has(verbs, verb)) &&
        Array.isArray(resources) &&
        resources.some((resource) => resource !== 'events' && resource !== 'leases'),
    ),
    allows: (verb, type) =>
      rules.some(
        (rule) => has(rule.verbs, verb) && has(rule.apiGroups, groupOf(type)) && has(rule.resources, type.plural),
      ),
  };
}
