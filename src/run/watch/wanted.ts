import {isBuiltIn, type KubeObject} from '../../model/object.js';
import type {Discovery} from '../../kube/discovery.js';
import {parseTargets, type Target} from '../../kube/target.js';
import {parseLabelSelector} from '../../sources/label-selector.js';
import type {Selection} from '../../sources/object-tree.js';
import {UserError} from '../../model/user-error.js';
import {showList} from '../../model/words.js';

/** What to watch, as the user wrote it. */
export interface Request {
  targets: string[];
  /** Each names a live object, which is a target too. */
  manifests?: KubeObject[];
  inputs: string[];
  selector?: string;
  allNamespaces: boolean;
}

/** The same, resolved against a cluster. */
export interface Wanted extends Selection {
  targets: Target[];
  inputs: Target[];
  /** Where namespaced targets and inputs are. Absent for every namespace. */
  namespace?: string;
  /** The same, with those that the manifests name. */
  namespaces: Array<string | undefined>;
  /** Whether children may be of any kind and in any namespace, as those of a cluster-scoped owner may. */
  clusterWide: boolean;
}

export function resolveWanted(request: Request, discovery: Omit<Discovery, 'types'>, current: string): Wanted {
  const named = parseTargets(request.targets, discovery);
  const declared = (request.manifests ?? []).map((object): Target => {
    const {name, namespace} = object.metadata;
    const type = discovery.typeOf(object);
    return {type, name, namespace: type.namespaced ? namespace : undefined};
  });
  const targets = [...named, ...declared];
  const inputs = request.inputs.flatMap((input) => parseTargets([input], discovery));
  const namespace = request.allNamespaces ? undefined : current;
  const labelled = parseLabelSelector(request.selector ?? '');
  if (request.selector && named.some(({name}) => name !== undefined)) {
    throw new UserError('a name and --selector cannot be used together. Give a type with -l, or a name without it.');
  }
  if (request.allNamespaces && targets.some(({type, name}) => type.namespaced && name !== undefined)) {
    throw new UserError('an object cannot be found by name across all namespaces. Use -n in place of -A.');
  }
  for (const {type} of [...targets, ...inputs]) {
    if (!isWatchable(type)) throw new UserError(`the server cannot watch ${type.resource}. Choose another type.`);
  }

  const among = (list: Target[], resource: string, {metadata}: KubeObject): boolean =>
    list.some(
      ({type, name, namespace: within = namespace}) =>
        type.resource === resource &&
        (name === undefined || name === metadata.name) &&
        (!type.namespaced || within === undefined || within === metadata.namespace),
    );
  const namespaced = [...targets, ...inputs].filter(({type}) => type.namespaced);
  const namespaces = new Set(namespaced.map((each) => each.namespace ?? namespace));
  return {
    targets,
    inputs,
    namespace,
    namespaces: namespaces.size > 0 ? [...namespaces] : [namespace],
    // A Namespace, a ClusterRole or a CRD among an application's manifests owns nothing.
    clusterWide: [...named, ...declared.filter(({type}) => !isBuiltIn(type))].some(({type}) => !type.namespaced),
    isTarget: (resource, object) => among(targets, resource, object) && labelled(object.metadata.labels),
    isInput: (resource, object) => among(inputs, resource, object),
    isTargetKind: (resource) => targets.some(({type}) => type.resource === resource),
  };
}

export function isWatchable({verbs}: Target['type']): boolean {
  return verbs.includes('list') && verbs.includes('watch');
}

/** ` in namespace shop`, or nothing where namespaces don't apply. */
export function whereOf({namespace}: Wanted, targets: Target[]): string {
  if (!targets.some(({type}) => type.namespaced)) return '';
  if (namespace === undefined) return ' in all namespaces';
  const all = new Set(targets.filter(({type}) => type.namespaced).map((each) => each.namespace ?? namespace));
  return ` in ${all.size > 1 ? 'namespaces' : 'namespace'} ${showList(all)}`;
}
