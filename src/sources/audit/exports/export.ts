import type {JsonMap} from '../../../history/object.js';

/** What a cloud's record holds. */
export interface Unwrapped {
  /** An audit.k8s.io Event, or its text. Absent if the record is a part of the export that holds none. */
  event?: unknown;
  /** When the cloud logged it, for an event that has lost its own time. */
  at?: number;
}

/** Gives nothing for a record that is not of its format. */
export type Export = (record: JsonMap) => Unwrapped | undefined;
