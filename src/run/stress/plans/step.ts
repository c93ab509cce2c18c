import type {Json} from '../../../model/object.js';
import type {Path} from '../../../model/path.js';
import type {Fault} from '../faults/index.js';
import type {Manifest} from '../subject/subject.js';
import type {Spec} from '../values/spec.js';

/** What a trial can wait for. */
export const AWAITED = {
  published: "the server has told its watchers of the trial's writes",
  reaction: "the controller's first write since the last step",
  converged: 'the objects are like fresh ones with the same spec',
  settled: 'the objects are like fresh ones with the same spec, and stay so for the quiet period',
  healthy: 'the objects are healthy and quiet, with nothing compared',
  'pod-stuck': 'a Pod cannot start with this spec, which is never judged. The trial is skipped if none gets stuck',
  deleted: 'the target has gone',
  'cleaned-up': 'the target has gone, with all that was made for it',
  fault: 'every fault has taken effect, or the trial has gone quiet',
} as const;

export type Awaited = keyof typeof AWAITED;

export interface ChildEdit {
  path: Path;
  /** Absent to have the value that is there changed a little. */
  value?: Json;
}

/** A step of a plan, with its names resolved against the run's manifests. */
export type Step =
  | {do: 'create'; spec: Spec}
  | {do: 'update'; spec: Spec}
  /** Updates, one straight after another. */
  | {do: 'burst'; specs: Spec[]}
  | {do: 'annotate'; object: Manifest}
  /** Deletes the target. */
  | {do: 'delete'}
  | {do: 'pause'; ms: number}
  | {do: 'wait'; for: Awaited}
  /**
   * Deletes or edits a child, and waits for the repair; then annotates the parent; then restarts the controller. `child` is
   * `Kind name`, or `Kind *` for any with a generated name.
   */
  | {do: 'drift'; child: string; edit?: ChildEdit}
  | {do: 'inject'; fault: Fault}
  /** Ends every fault. */
  | {do: 'end'};

export const create = (spec: Spec): Step => ({do: 'create', spec});
export const update = (spec: Spec): Step => ({do: 'update', spec});
export const burst = (specs: Spec[]): Step => ({do: 'burst', specs});
export const annotate = (object: Manifest): Step => ({do: 'annotate', object});
export const deleteTarget = (): Step => ({do: 'delete'});
export const pause = (ms: number): Step => ({do: 'pause', ms});
export const wait = (awaited: Awaited): Step => ({do: 'wait', for: awaited});
export const drift = (child: string, edit?: ChildEdit): Step => ({do: 'drift', child, edit});
export const inject = (fault: Fault): Step => ({do: 'inject', fault});
export const endFaults = (): Step => ({do: 'end'});

/** Whether the trial passes or fails at this step. */
export function isCheck(step: Step | undefined): boolean {
  if (step?.do !== 'wait') return step?.do === 'drift';
  return ['converged', 'settled', 'healthy', 'cleaned-up'].includes(step.for);
}
