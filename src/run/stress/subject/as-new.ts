import type {KubeObject} from '../../../model/object.js';
import {parsePath, valueAt, withValue, type Path} from '../../../model/path.js';
import {knownKind} from '../../../judge/kinds.js';

/** Annotations in which controllers and clients record an object's past. */
const BOOKKEEPING = /[/.]last-(?:applied|handled)|^kopf\.zalando\.org\/|^(?:pv|volume)\.(?:beta\.)?kubernetes\.io\//;

/** An object as one would submit it for the first time, whether it was written by hand or read from a cluster. */
export function asNew(object: KubeObject): KubeObject {
  const {status, metadata, ...rest} = object;
  const {name, namespace, labels} = metadata;
  const wasStored = metadata.uid ?? metadata.resourceVersion ?? metadata.creationTimestamp ?? metadata.managedFields;
  if (!wasStored) return {...rest, metadata};
  const annotations = Object.entries(metadata.annotations ?? {}).filter(([key]) => !BOOKKEEPING.test(key));
  const fresh = {...rest, metadata: {name, namespace, labels, annotations: Object.fromEntries(annotations)}};
  const {assigned = [], history = []} = knownKind(object);
  const paths = [...assigned, ...history].flatMap((field) => [parsePath(field) ?? []]);
  return [...paths, ...allocated(object)].reduce<KubeObject>((copy, path) => withValue(copy, path, undefined), fresh);
}

/** A Service's cluster IPs and node ports are allocated to the original, so a copy can't have them. */
function allocated(object: KubeObject): Path[] {
  if (object.kind !== 'Service' || object.apiVersion !== 'v1') return [];
  const ports = valueAt(object, ['spec', 'ports']);
  const nodePorts = (Array.isArray(ports) ? ports : []).map((_, index) => ['spec', 'ports', index, 'nodePort']);
  const headless = valueAt(object, ['spec', 'clusterIP']) === 'None';
  return [
    ...nodePorts,
    ...(headless
      ? []
      : [
          ['spec', 'clusterIP'],
          ['spec', 'clusterIPs'],
        ]),
  ];
}
