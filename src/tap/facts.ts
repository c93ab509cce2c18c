/** The fields of a watch event that the tap reads. Bookmarks and errors have no name. */
export interface WatchEvent {
  type?: string;
  namespace?: string;
  name?: string;
  uid?: string;
  version?: string;
  owners?: string[];
}

/** The fields that change when a Lease is acquired or renewed. `renewed` is only comparable within one encoding. */
export interface LeaseFacts {
  holder?: string;
  renewed?: string;
}

export interface FailureStatus {
  kind: 'Status';
  apiVersion: 'v1';
  metadata: object;
  status: 'Failure';
  message: string;
  reason?: string;
  code: number;
}
