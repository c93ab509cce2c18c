/** `silent`: no controller has written a status. `opaque`: one has, but it doesn't say whether all is well. */
export type State = 'terminating' | 'silent' | 'behind' | 'stalled' | 'progressing' | 'opaque' | 'current';

export interface Status {
  state: State;
  message: string;
  path?: string;
}
