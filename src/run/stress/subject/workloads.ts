import {podTemplate, type Container, type OperatorPod, type PodTemplate} from '../../../controller/pod.js';
import {groupOf, nameOf, type KubeObject} from '../../../model/object.js';
import {formatPath, valueAt, type Path} from '../../../model/path.js';
import {textOf} from '../../../kube/body-facts.js';
import {UserError} from '../../../model/user-error.js';
import {located} from './origin.js';
import {grantsOf, type Grants} from './rbac.js';

const LONG_RUNNING = /^(?:apps\/(?:Deployment|StatefulSet|DaemonSet|ReplicaSet)|\/(?:Pod|ReplicationController))$/;
const RUN_ONCE = /^batch\/(?:Job|CronJob)$/;
const SIDECAR = /proxy|sidecar/;
const MANAGER = /manager|operator|controller/;

/** A workload in the manifests, and who it runs as. */
export interface Workload {
  object: KubeObject;
  serviceAccount: string;
  /** Undefined if neither the workload nor its bindings name one. */
  namespace?: string;
  grants: Grants;
}

export function runsPods(object: KubeObject): boolean {
  return [LONG_RUNNING, RUN_ONCE].some((kinds) => kinds.test(`${groupOf(object)}/${object.kind}`));
}

/** The long-running workloads, any of which may be the operator. */
export function workloadsIn(manifests: KubeObject[]): Workload[] {
  return manifests
    .filter((object) => LONG_RUNNING.test(`${groupOf(object)}/${object.kind}`))
    .map((object) => {
      const field = (key: string): string | undefined =>
        textOf(valueAt(object, [...templatePath(object), 'spec', key]));
      const name = field('serviceAccountName') || field('serviceAccount') || 'default';
      const grants = grantsOf({name, namespace: object.metadata.namespace}, manifests);
      return {object, serviceAccount: name, namespace: object.metadata.namespace || grants.namespace, grants};
    });
}

/** `home` is the namespace of a workload that names none. */
export function podOf({object, serviceAccount, namespace}: Workload, home: string, container?: string): OperatorPod {
  const {data: template, error} = podTemplate.safeParse(valueAt(object, templatePath(object)));
  if (error) {
    const field = formatPath([...templatePath(object), ...((error.issues[0]?.path ?? []) as Path)]);
    throw new UserError(
      located(object, `In ${nameOf(object)}, ${field} is missing or has the wrong type. Fix its manifest.`),
    );
  }
  const {containers} = template.spec;
  const chosen = container === undefined ? mainContainer(template) : containers.find(({name}) => name === container);
  if (!chosen) {
    const names = containers.map(({name}) => name).join(', ');
    throw new UserError(
      located(object, `${nameOf(object)} has no container "${container}". Give --operator one of: ${names}.`),
    );
  }
  const name = object.kind === 'Pod' ? object.metadata.name : `${object.metadata.name}-0`;
  return {name, namespace: namespace ?? home, serviceAccount, template, container: chosen};
}

function mainContainer({metadata, spec: {containers}}: PodTemplate): Container | undefined {
  const marked = metadata?.annotations?.['kubectl.kubernetes.io/default-container'];
  const own = containers.filter(({name}) => !SIDECAR.test(name));
  return (
    containers.find(({name}) => name === marked) ?? own.find(({name}) => MANAGER.test(name)) ?? own[0] ?? containers[0]
  );
}

function templatePath({kind}: KubeObject): Path {
  return kind === 'Pod' ? [] : ['spec', 'template'];
}
