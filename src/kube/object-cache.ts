import {uidOf, type KubeObject} from '../model/object.js';
import {reuseManagedFields, reuseEqualParts} from './reuse-equal-parts.js';
import type {ChangeEvent} from './watch.js';

export type FollowEvent = 'listed' | ChangeEvent;

/** The objects of one type, as they were last delivered. */
export class ObjectCache {
  readonly #known = new Map<string, KubeObject>();

  constructor(private readonly onEvent: (event: FollowEvent, object: KubeObject, since?: number) => void) {}

  get isEmpty(): boolean {
    return this.#known.size === 0;
  }

  deliver(event: FollowEvent, object: KubeObject, since?: number): void {
    const last = this.#known.get(uidOf(object));
    if (last) {
      reuseManagedFields(object, last);
      reuseEqualParts(object, last);
    }
    if (event === 'deleted') this.#known.delete(uidOf(object));
    else this.#known.set(uidOf(object), object);
    this.onEvent(event, object, since);
  }

  /**
   * Replaces the contents, and delivers the differences as events. Deletions go first, so that a name never belongs to
   * two objects at once.
   */
  replace(objects: KubeObject[], since: number): void {
    const present = new Set(objects.map(uidOf));
    for (const [uid, object] of this.#known) if (!present.has(uid)) this.deliver('deleted', object, since);
    for (const object of objects) {
      if (!this.#has(object)) this.deliver(this.#known.has(uidOf(object)) ? 'modified' : 'added', object, since);
    }
  }

  /** Whether it holds exactly these versions, in one namespace or in all. */
  equals(objects: KubeObject[], namespace: string | undefined): boolean {
    const held = [...this.#known.values()].filter(({metadata}) => !namespace || metadata.namespace === namespace);
    return held.length === objects.length && objects.every((object) => this.#has(object));
  }

  #has(object: KubeObject): boolean {
    const known = this.#known.get(uidOf(object));
    return known !== undefined && known.metadata.resourceVersion === object.metadata.resourceVersion;
  }
}
