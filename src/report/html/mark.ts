// What the program hands to the page. All text in it is already printable.

export type MarkKind =
  'change' | 'request' | 'conflict' | 'refusal' | 'burst' | 'gap' | 'step' | 'fault' | 'check' | 'note';

/** A field, with its values as JSON text. An empty value means that the field was absent. */
export type DiffRow = [path: string, before: string, after: string];

export interface Mark {
  /** The entry that it shows. A burst has none. */
  seq?: number;
  /** Milliseconds into the run. */
  at: number;
  /** Where a burst or a gap ends. */
  until?: number;
  lane: number;
  kind: MarkKind;
  title: string;
  writer?: string;
  notes?: string[];
  diff?: DiffRow[];
  /** The resourceVersion stored, which joins a request to the change that it made. */
  version?: string;
  generation?: number;
  observed?: number;
  /** The object was deleted, or is no longer followed. */
  gone?: true;
  /** For a 409: the `seq` of the write that won. */
  beatenBy?: number;
}

export interface Lane {
  group: number;
  label: string;
  namespace?: string;
  /** `tool` holds steps and faults; `written` is an object that only requests show. */
  role: 'tool' | 'target' | 'input' | 'child' | 'written';
}

export interface TimelineData {
  /** The names of the groups. The first is all that is in no trial. */
  groups: string[];
  lanes: Lane[];
  marks: Mark[];
  /** The first piece of evidence of each finding, in the page's order. */
  moments: number[];
}
