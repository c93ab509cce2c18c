/** `silent`: no controller has written a status. `opaque`: one has, but it doesn't say whether all is well. */
export type State = 'terminating' | 'silent' | 'behind' | 'stalled' | 'progressing' | 'opaque' | 'current';

export interface Status {
  state: State;
  message: string;
  path?: string;
  /**
   * Why it can't be called converged, though no controller is known to be at fault: it is paused, it is still running,
   * it waits for another part of the cluster, or a part of its status suggests trouble.
   */
  doubt?: string;
  /**
   * It is pending, but a watch can't blame its controller: another part of the status says that all is well, or only the
   * garbage collector holds it.
   */
  isBlameless?: boolean;
}
