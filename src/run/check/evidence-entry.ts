import type {NewEntry} from '../../model/entry.js';

/** One history entry as read from a file, before the files are merged and the entries numbered. */
export interface EvidenceEntry {
  draft: NewEntry;
  /** Absent if the file gives no time. */
  at?: number;
  /** The index of its recording in `Evidence.recordings`, if it is from one. */
  recording?: number;
  /** Equal for all copies of one log line. */
  identity?: string;
}
