import type {Fault} from './faults/fault.js';
import type {Child, ChildEdit} from './survey/children.js';
import type {Manifest} from './subject/subject.js';
import type {Spec} from './values/spec.js';

/** What a trial is made of. Steps are data, so that a trial can be printed, shrunk and replayed. */
export type Step =
  | {do: 'create'; spec: Spec}
  | {do: 'update'; spec: Spec}
  /** Updates, one straight after another. */
  | {do: 'burst'; specs: Spec[]}
  | {do: 'annotate'; object: Manifest}
  | {do: 'pause'; ms: number}
  /** Waits until the server has told its watchers of the tool's writes. */
  | {do: 'published'}
  /** Waits for the controller's first write since the last step. */
  | {do: 'react'}
  /** Waits until the objects are like fresh ones with the same spec. */
  | {do: 'reach'}
  /** The same, and until they have stayed so for the quiet period. */
  | {do: 'settle'}
  /** Waits until the objects are healthy and quiet, and compares nothing. */
  | {do: 'rest'}
  /** Deletes the target. */
  | {do: 'delete'}
  /** Waits until the target has gone, and no longer. */
  | {do: 'vanish'}
  /** Waits until all that was made for it has gone too. */
  | {do: 'gone'}
  /** Deletes or edits a child, and waits for the repair; then pokes the parent; then restarts the controller. */
  | {do: 'drift'; child: Child; edit?: ChildEdit}
  | {do: 'inject'; fault: Fault}
  /** Waits until every fault has taken effect, or the trial has gone quiet. */
  | {do: 'struck'}
  /** Ends every fault. */
  | {do: 'lift'};

export const create = (spec: Spec): Step => ({do: 'create', spec});
export const update = (spec: Spec): Step => ({do: 'update', spec});
export const burst = (specs: Spec[]): Step => ({do: 'burst', specs});
export const annotate = (object: Manifest): Step => ({do: 'annotate', object});
export const pause = (ms: number): Step => ({do: 'pause', ms});
export const published = (): Step => ({do: 'published'});
export const react = (): Step => ({do: 'react'});
export const reach = (): Step => ({do: 'reach'});
export const settle = (): Step => ({do: 'settle'});
export const rest = (): Step => ({do: 'rest'});
export const remove = (): Step => ({do: 'delete'});
export const vanish = (): Step => ({do: 'vanish'});
export const gone = (): Step => ({do: 'gone'});
export const drift = (child: Child, edit?: ChildEdit): Step => ({do: 'drift', child, edit});
export const inject = (fault: Fault): Step => ({do: 'inject', fault});
export const struck = (): Step => ({do: 'struck'});
export const lift = (): Step => ({do: 'lift'});
