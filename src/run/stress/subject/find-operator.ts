import type {KubeObject} from '../../../model/object.js';
import type {ResourceType} from '../../../kube/cluster.js';
import type {Discovery} from '../../../kube/discovery.js';
import {parseTargets} from '../../../kube/target.js';
import {UserError} from '../../../model/user-error.js';
import {isCustom, servedType} from './definitions.js';
import {isNamed, splitAround, type Split, type SplitRequest} from './split.js';
import {workloadsIn, type Workload} from './workloads.js';

/** Finds the operator's workload, by --operator or else by its RBAC, and splits the manifests around it. */
export function splitManifests(request: SplitRequest): Split {
  const {manifests, discovery, operator, hasCommand} = request;
  const [named] = parseTargets(request.target, discovery);
  const workloads = workloadsIn(manifests);
  if (operator !== undefined && operator !== 'none') {
    const [type, name, container] = operator.split('/');
    const {kind} = discovery.resolve(type ?? '');
    const workload = workloads.find(({object}) => object.kind === kind && object.metadata.name === name);
    if (workload) return splitAround(request, named, workload, container);
    const choices =
      workloads.length > 0 ? `Choose from: ${argumentsFor(workloads)}.` : 'Add the manifests that install it.';
    throw new UserError(`--operator ${operator}: no such workload is in the manifests. ${choices}`);
  }
  const scored = workloads
    .filter(({object, grants}) => grants.objects.length > 0 && !(named?.name !== undefined && isNamed(object, named)))
    .map((workload) => {
      const split = splitAround(request, named, workload);
      const types = named ? [named.type] : likelyTypes(split.rest, discovery);
      // An application that may read ConfigMaps is not an operator, unless it also writes and a command can replace it.
      const counted = hasCommand && operator !== 'none' && workload.grants.writes ? types : types.filter(isCustom);
      return {split, workload, score: Math.max(0, ...counted.map((type) => scoreOf(workload, type)))};
    });
  const best = scored.filter(({score}) => score > 0 && score === Math.max(...scored.map((each) => each.score)));
  if (best.length > 1 && hasCommand && operator !== 'none') {
    const choices = argumentsFor(best.map(({workload}) => workload));
    throw new UserError(
      `Several workloads could be the operator. Name the one that the command replaces with --operator: ${choices}`,
    );
  }
  return best[0]?.split ?? splitAround(request, named);
}

/**
 * How likely the workload is to be the type's controller: 0 if it may not read the type, and more the more it may
 * write.
 */
function scoreOf({grants}: Workload, type: ResourceType): number {
  if (!['get', 'list', 'watch'].some((verb) => grants.allows(verb, type))) return 0;
  const writes = (plural: string): boolean =>
    ['update', 'patch'].some((verb) => grants.allows(verb, {...type, plural}));
  return (
    1 + [grants.allows('watch', type), writes(type.plural), writes(`${type.plural}/status`)].filter(Boolean).length
  );
}

function likelyTypes(objects: KubeObject[], discovery: Discovery): ResourceType[] {
  const types = objects.flatMap((object) => servedType(object, discovery) ?? []);
  return types.some(isCustom) ? types.filter(isCustom) : types.filter(({namespaced}) => namespaced).slice(-1);
}

function argumentsFor(workloads: Workload[]): string {
  return workloads.map(({object}) => `${object.kind.toLowerCase()}/${object.metadata.name}`).join(', ');
}
