import type {Write, Verb} from '../model/write.js';
import {LEASES} from './route.js';
import type {ErrorReply} from './server-errors.js';

/** A write that has reached the tap and has not been forwarded. `owners` are those that its own body names. */
export interface PendingWrite extends Pick<
  Write,
  'resource' | 'namespace' | 'name' | 'generateName' | 'subresource' | 'owners' | 'sentVersion'
> {
  verb: Verb;
  /** The object's URL path, with no subresource or query. Absent for a generated name or a whole collection. */
  objectPath?: string;
  /**
   * Sends the same request first, as the tool, and returns its status code. Rejects if the request cannot create an
   * object.
   */
  createFirst(): Promise<number>;
}

type ReplyAction = 'deliver' | 'lose';

/** The answer to a write that is not forwarded. It is reported as a failed write, unless it is `unreported`. */
type WriteError = ErrorReply & {unreported?: boolean};

export interface Interception {
  /** Awaited just before the write is forwarded. If it gives an error, that is the reply, and nothing else happens. */
  before?(): Promise<WriteError | void> | WriteError | void;
  /** Awaited once the server has replied and the write has been reported. `lose` breaks the connection instead of replying. */
  after?(code: number): Promise<ReplyAction> | ReplyAction;
}

export type Hook = (write: PendingWrite) => Interception | undefined;

/** A fault on an Event tests nothing, and one on a Lease makes even a correct controller exit. */
const NEVER_OFFERED = new Set(['events', 'events.events.k8s.io', LEASES]);

/** Offers writes to hooks. A hook that throws is ignored, and one that never returns is abandoned on close. */
export class Interceptor {
  readonly #hooks = new Set<{hook: Hook}>();
  readonly #pendingCalls = new Set<() => void>();
  #closed = false;

  add(hook: Hook): () => void {
    const entry = {hook};
    this.#hooks.add(entry);
    return () => this.#hooks.delete(entry);
  }

  /** `describe` parses the body, so it is only called when a hook is installed. It returns undefined for a dry run. */
  offer(resource: string, describe: () => PendingWrite | undefined): Required<Interception> | undefined {
    const write = this.#hooks.size === 0 || NEVER_OFFERED.has(resource) ? undefined : describe();
    const answer = write && this.#firstAnswer(write);
    return (
      answer && {
        before: () => this.#callHook(() => answer.before?.()),
        after: async (code) => (await this.#callHook(() => answer.after?.(code))) ?? 'deliver',
      }
    );
  }

  /** Stops waiting for hooks. */
  close(): void {
    this.#closed = true;
    for (const giveUp of this.#pendingCalls) giveUp();
  }

  #firstAnswer(write: PendingWrite): Interception | undefined {
    for (const {hook} of this.#hooks) {
      try {
        const answer = hook(write);
        if (answer) return answer;
      } catch {
        // A hook that throws doesn't intercept the write.
      }
    }
    return undefined;
  }

  async #callHook<T>(step: () => Promise<T> | T): Promise<T | undefined> {
    if (this.#closed) return undefined;
    let giveUp = (): void => {};
    const givenUp = new Promise<undefined>((resolve) => this.#pendingCalls.add((giveUp = () => resolve(undefined))));
    try {
      return await Promise.race([step(), givenUp]);
    } catch {
      return undefined;
    } finally {
      this.#pendingCalls.delete(giveUp);
    }
  }
}
