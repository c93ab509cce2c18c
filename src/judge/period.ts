import {keyOf} from '../model/address.js';
import type {EntryOf} from '../model/entry.js';
import {nameOf, uidOf, type KubeObject} from '../model/object.js';
import type {Address} from '../model/write.js';
import {aliased, type NormalisedObject} from './end-state/normalise.js';
import {isMeantToLast} from './lasting.js';
import type {Tree} from './tree.js';
import type {Attempt} from './writes/attempt.js';

/** Steps that do something to the controller, and ask nothing new of it. */
const FAULT_STEPS = new Set(['inject', 'start', 'start-behind', 'catch-up']);

interface Child extends Address {
  /** `Kind name`, the same in every trial. */
  key: string;
  object: KubeObject;
}

/** The controller's request about a child. */
export interface ChildWrite {
  child: Child;
  attempt: Attempt;
  /** A fault had been injected by then. */
  isFaulted: boolean;
}

/** What the controller does, from one check that holds until the next check, to the children that were there at the first. */
export class Period {
  /** The actions of the steps since, faults aside. */
  readonly inputs: string[] = [];
  /**
   * The children made again for a target that the controller has itself let go. One that was never told of the deletion
   * can't be blamed: its cache may lag, and the garbage collector removes what it makes.
   */
  readonly madeAgain: ChildWrite[] = [];
  /** Trials share the controller, so this can be so in one that has had no fault of its own. */
  wasRestarted = false;
  readonly #children: Child[];
  readonly #uids: Set<string>;
  readonly #target?: Child;
  readonly #deletes: Array<Omit<ChildWrite, 'child'>> = [];
  /** When the controller last wrote to the target since its deletion began. */
  #finalizedAt?: number;

  /** `isSettled`: the controller had finished with the earlier steps. `wanted`: a fresh object's tree, if that is known. */
  constructor(
    private readonly tree: Tree,
    readonly isSettled: boolean,
    wanted?: NormalisedObject[],
  ) {
    const childOf = ({resource, object}: {resource: string; object: KubeObject}): Child => {
      const {namespace, name} = object.metadata;
      return {resource, namespace, name, object, key: this.#keyOf(object)};
    };
    const isWanted = ({key, object}: Child): boolean =>
      wanted
        ? wanted.some((each) => each.key === key && isMeantToLast(each))
        : isMeantToLast({role: 'child', generated: false, source: object});
    this.#children = tree.children().map(childOf).filter(isWanted);
    this.#uids = new Set(tree.members.keys());
    this.#target = tree.liveTarget && childOf(tree.liveTarget);
  }

  /** The children that the controller has asked to delete, and that have gone or are going. */
  get deleted(): ChildWrite[] {
    if (this.#deletes.length === 0) return [];
    return this.#children.flatMap((child) => {
      const now = this.tree.members.get(uidOf(child.object));
      if (now && now.object.metadata.deletionTimestamp === undefined) return [];
      // The delete of a collection names no object, and so may be that of any.
      const request = this.#deletes.find(
        ({attempt: {write}}) => keyOf({...write, name: write.name ?? child.name}) === keyOf(child),
      );
      return request ? {...request, child} : [];
    });
  }

  /** The keys of the children that were deleted for another of their kind, and of those others. */
  get replaced(): string[] {
    const added = this.tree.children().filter(({object}) => !this.#uids.has(uidOf(object)));
    return this.deleted.flatMap(({child}) => {
      const successors = added.filter(({resource}) => resource === child.resource);
      return successors.length > 0 ? [child.key, ...successors.map(({object}) => this.#keyOf(object))] : [];
    });
  }

  noteStep({action}: EntryOf<'step'>): void {
    if (!FAULT_STEPS.has(action)) this.inputs.push(action);
  }

  /** A new process knows only what its cache shows. */
  noteRestart(): void {
    this.wasRestarted = true;
    this.#finalizedAt = undefined;
  }

  noteWrite(attempt: Attempt): void {
    const {write} = attempt;
    if (write.code >= 400 || write.subresource !== undefined) return;
    if (write.code === 201) this.#noteCreate(attempt);
    else if (write.verb === 'delete' || write.verb === 'deletecollection')
      this.#deletes.push({attempt, isFaulted: this.tree.faulted});
    else if (this.inputs.includes('delete') && this.#target && keyOf(write) === keyOf(this.#target))
      this.#finalizedAt = write.at;
  }

  #noteCreate(attempt: Attempt): void {
    const {owners = [], startedAt = 0} = attempt.write;
    const {uid = '', finalizers = []} = this.#target?.object.metadata ?? {};
    const wasLetGo = finalizers.length > 0 && !this.tree.liveTarget && startedAt > (this.#finalizedAt ?? Infinity);
    const child = this.#children.find((each) => keyOf(each) === keyOf(attempt.write));
    if (child && wasLetGo && owners.includes(uid)) this.madeAgain.push({child, attempt, isFaulted: this.tree.faulted});
  }

  #keyOf(object: KubeObject): string {
    return aliased(nameOf(object), this.tree.trial?.aliases ?? {});
  }
}
