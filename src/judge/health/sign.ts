/** `doubtful`: it may mean trouble, which rules out a pass but is too little to blame a controller for. */
export type Meaning = 'stalled' | 'progressing' | 'doubtful' | 'healthy';

/** What one part of a status says. */
export interface Sign {
  meaning: Meaning;
  message: string;
  path: string;
  /** It is from a field such as `backupStatus`, which may be about a part that the whole can do without. */
  isOfPart?: boolean;
}
