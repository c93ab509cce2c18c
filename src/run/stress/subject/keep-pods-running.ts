import type {KubeObject} from '../../../model/object.js';
import {valueAt, withValue} from '../../../model/path.js';
import {PHASE_ANNOTATION} from '../../../sandbox/pod-status.js';
import type {Manifest, Subject} from './subject.js';

/**
 * Adapts Pods and a target Job to the sandbox's simulated node. That node ignores Pods that are bound to another, and
 * completes a Job's Pods at once. A finished Job ignores its spec, and so could not be stressed.
 */
export function keepPodsRunning({target, inputs, shared}: Subject): Subject {
  const adapt = ({type, object}: Manifest): Manifest => {
    if (type.resource === 'pods')
      return {type, object: markedRunning(withValue(object, ['spec', 'nodeName'], undefined), [])};
    return {
      type,
      object:
        type.resource === 'jobs.batch' && object === target.object
          ? markedRunning(object, ['spec', 'template'])
          : object,
    };
  };
  return {target: adapt(target), inputs: inputs.map(adapt), shared};
}

function markedRunning(object: KubeObject, pod: string[]): KubeObject {
  const path = [...pod, 'metadata', 'annotations', PHASE_ANNOTATION];
  return withValue(object, path, valueAt(object, path) ?? 'Running');
}
