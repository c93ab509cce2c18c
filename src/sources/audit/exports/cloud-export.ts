import type {JsonMap} from '../../../model/object.js';

/** An export that rewrites audit events. One that only wraps them needs no entry: see files/envelopes.ts. */
export interface CloudExport {
  /** A key that only its records have. */
  key: string;
  /** An audit.k8s.io Event. `foreign`: the record is another service's. Undefined if it can't be read. */
  toEvent(record: JsonMap): JsonMap | 'foreign' | undefined;
}
