import type {KubeObject} from '../../history/object.js';
import {valueAt, withValue} from '../../history/path.js';
import {PHASE_ANNOTATION} from '../../sandbox/pod-status.js';
import type {Manifest, Subject} from './subject.js';

/**
 * Fits the user's Pods to the simulated node, which runs only its own and ends at once those that are meant to end. A Job
 * that has finished ignores its spec, and so can't be stressed.
 */
export function keptRunning({target, inputs, shared}: Subject): Subject {
  const fit = ({type, object}: Manifest): Manifest => {
    if (type.resource === 'pods')
      return {type, object: running(withValue(object, ['spec', 'nodeName'], undefined), [])};
    return {
      type,
      object:
        type.resource === 'jobs.batch' && object === target.object ? running(object, ['spec', 'template']) : object,
    };
  };
  return {target: fit(target), inputs: inputs.map(fit), shared};
}

function running(object: KubeObject, pod: string[]): KubeObject {
  const path = [...pod, 'metadata', 'annotations', PHASE_ANNOTATION];
  return withValue(object, path, valueAt(object, path) ?? 'Running');
}
