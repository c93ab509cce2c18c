import type {JsonMap} from '../../../model/object.js';

/** The contents of one record of a cloud export. */
interface Unwrapped {
  /** An audit.k8s.io Event, or its text. Absent if the record belongs to the export but has no event. */
  event?: unknown;
  /** When the cloud logged it, for an event that has lost its own time. */
  at?: number;
}

/** How one cloud provider exports audit events. */
export interface CloudExport {
  /** For messages. */
  name: string;
  /** A key that identifies the export in JSON. Only needed if it rewrites events, so that they have no `auditID`. */
  jsonKey?: string;
  /** The same in YAML, if the provider's CLI prints that. */
  yamlKey?: string;
  /** Returns undefined for a record of another format. */
  unwrap(record: JsonMap): Unwrapped | undefined;
}
