import {mapOf, textOf} from '../../kube/body-facts.js';
import type {FollowEvent} from '../../kube/follow.js';
import type {History} from '../../model/history.js';
import {clip} from '../../model/lines.js';
import {uidOf, type KubeObject} from '../../model/object.js';
import {Recent} from '../../model/recent.js';

const REMEMBERED = 5000;
const LONGEST_MESSAGE = 1024;

interface Warning {
  reason: string;
  message: string;
  time: string;
}

/** Records the latest Warning about each followed object, whichever of the two is seen first. */
export class Warnings {
  /** Both are by the object's UID. */
  readonly #latest = new Recent<Warning>(REMEMBERED);
  readonly #trees = new Map<string, string>();

  constructor(private readonly history: History) {
    history.listen((entry) => {
      if (entry.type !== 'object' || entry.tree === undefined) return;
      const uid = uidOf(entry.object);
      if (entry.event === 'deleted' || entry.event === 'released') return void this.#trees.delete(uid);
      const isNew = !this.#trees.has(uid);
      this.#trees.set(uid, entry.tree);
      if (isNew) this.#record(uid);
    });
  }

  take(change: FollowEvent, event: KubeObject): void {
    const uid = textOf(mapOf(event.involvedObject).uid);
    if (change === 'deleted' || event.type !== 'Warning' || uid === undefined) return;
    const [reason, message] = [textOf(event.reason) ?? '', clip(textOf(event.message) ?? '', LONGEST_MESSAGE)];
    const time = textOf(mapOf(event.series).lastObservedTime ?? event.lastTimestamp ?? event.eventTime) ?? '';
    const last = this.#latest.get(uid);
    if (last && change === 'listed' && time < last.time) return;
    this.#latest.set(uid, {reason, message, time});
    if (last?.message !== message) this.#record(uid);
  }

  #record(uid: string): void {
    const [warning, tree] = [this.#latest.get(uid), this.#trees.get(uid)];
    if (warning && tree !== undefined)
      this.history.append({type: 'warning', tree, uid, reason: warning.reason, message: warning.message});
  }
}
