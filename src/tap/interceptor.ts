import type {Write, Verb} from '../history/write.js';
import {LEASES} from './route.js';

/** A write that has reached the tap and has not been forwarded. `owners` are those that its own body names. */
export interface PendingWrite extends Pick<
  Write,
  'resource' | 'namespace' | 'name' | 'generateName' | 'subresource' | 'owners' | 'sentVersion'
> {
  verb: Verb;
  /** The object's URL path, with no subresource or query. Absent for a generated name or a whole collection. */
  objectPath?: string;
  /** Makes the very same create as the tool, and gives its status code. Rejects for any other verb. */
  forestall(): Promise<number>;
}

export type Fate = 'deliver' | 'lose';

export interface Interception {
  /** Awaited just before the write is forwarded. */
  before?(): Promise<void>;
  /** Awaited once the server has replied and the write has been reported. `lose` breaks the connection instead of replying. */
  after?(code: number): Promise<Fate> | Fate;
}

export type Hook = (write: PendingWrite) => Interception | undefined;

/** Losing an Event shows nothing, and losing a Lease ends a correct controller. */
const NEVER_OFFERED = new Set(['events', 'events.events.k8s.io', LEASES]);

/** Offers writes to hooks, and shields the writes from a hook that throws or never returns. */
export class Interceptor {
  readonly #hooks = new Set<{hook: Hook}>();
  readonly #waits = new Set<() => void>();
  #closed = false;

  add(hook: Hook): () => void {
    const entry = {hook};
    this.#hooks.add(entry);
    return () => this.#hooks.delete(entry);
  }

  /** `describe` reads the body, so it is called only when a hook is on. It gives nothing for a dry run. */
  offer(resource: string, describe: () => PendingWrite | undefined): Required<Interception> | undefined {
    const write = this.#hooks.size === 0 || NEVER_OFFERED.has(resource) ? undefined : describe();
    const answer = write && this.#firstAnswer(write);
    return (
      answer && {
        before: () => this.#shielded(() => answer.before?.()),
        after: async (code) => (await this.#shielded(() => answer.after?.(code))) ?? 'deliver',
      }
    );
  }

  /** Stops waiting for hooks. */
  close(): void {
    this.#closed = true;
    for (const giveUp of this.#waits) giveUp();
  }

  #firstAnswer(write: PendingWrite): Interception | undefined {
    for (const {hook} of this.#hooks) {
      try {
        const answer = hook(write);
        if (answer) return answer;
      } catch {
        // It counts as no answer.
      }
    }
    return undefined;
  }

  async #shielded<T>(step: () => Promise<T> | T): Promise<T | undefined> {
    if (this.#closed) return undefined;
    let giveUp = (): void => {};
    const givenUp = new Promise<undefined>((resolve) => this.#waits.add((giveUp = () => resolve(undefined))));
    try {
      return await Promise.race([step(), givenUp]);
    } catch {
      return undefined;
    } finally {
      this.#waits.delete(giveUp);
    }
  }
}
