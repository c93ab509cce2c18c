/** Where a run says what it is doing. */
export interface Progress {
  /** What is going on now. It replaces the last update, and may never be shown. */
  update(text: string): void;
  /** A line that stays. */
  note(text: string): void;
  /** Clears the last update. A later update is shown again. */
  stop(): void;
}
