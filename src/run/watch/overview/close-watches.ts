import type {Cluster, ResourceType} from '../../../kube/cluster.js';
import {follow} from '../../../kube/follow.js';
import {selectorOfName} from '../../../kube/list.js';
import {keyOf} from '../../../model/address.js';
import type {History} from '../../../model/history.js';
import type {KubeObject} from '../../../model/object.js';
import {redact} from '../../../model/redact.js';
import {UserError} from '../../../model/user-error.js';
import {BusyCounter} from './busy-counter.js';

/** Each takes a connection to the API server. */
const MOST_AT_ONCE = 100;
const QUIET_AFTER_MS = 120_000;
/** When there is no room, a busy object takes the place of one that has been quiet for this long. */
const GIVES_WAY_AFTER_MS = 5000;
/** Before Leases, a leader renewed this annotation every few seconds. */
const LEADER = 'control-plane.alpha.kubernetes.io/leader';

interface CloseWatch {
  changedAt: number;
  stop(): void;
}

/** Follows in full only the objects that look busy, and only for as long as they do. */
export class CloseWatches {
  /** Whether a busy object had to be left out. */
  wasFull = false;
  readonly #counter = new BusyCounter();
  readonly #watches = new Map<string, CloseWatch>();

  constructor(
    private readonly cluster: Cluster,
    private readonly history: History,
  ) {}

  /** Call for each sign that an object was written. */
  note(type: ResourceType, namespace: string | undefined, name: string, now: number): void {
    const key = keyOf({resource: type.resource, namespace, name});
    const known = this.#watches.get(key);
    if (known) known.changedAt = now;
    if (known || !this.#counter.note(key, now)) return;
    this.#stopQuiet(now - (this.#watches.size < MOST_AT_ONCE ? QUIET_AFTER_MS : GIVES_WAY_AFTER_MS));
    if (this.#watches.size < MOST_AT_ONCE) this.#start(key, type, namespace, name, now);
    else this.wasFull = true;
  }

  close(): void {
    for (const watch of this.#watches.values()) watch.stop();
  }

  #stopQuiet(before: number): void {
    for (const watch of this.#watches.values()) if (watch.changedAt < before) watch.stop();
  }

  #start(key: string, type: ResourceType, namespace: string | undefined, name: string, now: number): void {
    const stopped = new AbortController();
    // With no target, no change is an input: each object is judged as a controller's output.
    const place = {type: 'object', resource: type.resource, role: 'child', tree: key} as const;
    let last: KubeObject | undefined;
    const watch: CloseWatch = {
      changedAt: now,
      stop: () => {
        stopped.abort();
        this.#watches.delete(key);
        if (last) this.history.append({...place, event: 'released', object: last});
      },
    };
    this.#watches.set(key, watch);
    follow(this.cluster, type, {
      namespace,
      fieldSelector: selectorOfName(name),
      signal: stopped.signal,
      onEvent: (event, raw, since) => {
        if (raw.metadata.annotations?.[LEADER] !== undefined) return;
        const object = redact(raw);
        last = event === 'deleted' ? undefined : object;
        this.history.append({...place, event, object, since});
      },
    }).catch((error: unknown) => {
      if (stopped.signal.aborted) return;
      if (!(error instanceof UserError)) throw error;
      const message = `${type.kind} ${name} looks busy, but could not be followed: ${error.message}`;
      this.history.append({type: 'limit', message, inconclusive: true});
    });
  }
}
