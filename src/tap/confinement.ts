import type {Metadata, OwnerReference} from '../model/object.js';
import type {Address} from '../model/write.js';

/** A request that the tap refused, so the API server never saw it. */
export interface Refusal extends Address {
  /** `patch`, `update/status` or `exec`; or `get`, of an object that is hidden. */
  action: string;
  /** The request's body, which may identify the trial that it was sent for. */
  body: string;
  /** The object's owners. Absent for a new object whose owner UIDs are outside the run. */
  owners?: OwnerReference[];
}

/** What the tap needs to know to restrict a controller to the objects of one run. */
export interface Confinement {
  /** The resources of which the controller sees only the run's objects. */
  hidden: ReadonlySet<string>;
  /** Whether the text contains a name that is unique to the run's objects. */
  namesRun(text: string): boolean;
  /** Whether the run is known to have an object with this UID. */
  hasUid(uid: string): boolean;
  /** Whether the run made the object, or it was made for one of the run's. */
  owns(metadata: Metadata): boolean;
  /** Whether the controller may see the object, though it is of a hidden kind and not the run's. */
  mayRead(resource: string, name: string): boolean;
  /** The controller has created an object with no owner or name that links it to the run. */
  onUnlinkedCreate(address: Address): void;
  onHidden(uid: string): void;
  onRefusal(refusal: Refusal): void;
}
