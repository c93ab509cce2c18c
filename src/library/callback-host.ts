import {setMaxListeners} from 'node:events';
import {conceal} from '../model/conceal.js';
import {HeldItems} from '../report/held-items.js';
import type {Observe} from '../run/session/observer.js';
import type {Host} from './host.js';
import type {SharedOptions} from './types.js';

/** Runs a command for a caller of the library, and gives its result as plain JSON data. */
export async function withCallbackHost<Result>(
  options: SharedOptions,
  run: (host: Host) => Promise<Result>,
): Promise<Result> {
  options.signal?.throwIfAborted();
  // A run adds more listeners to its signal than Node allows without a warning on stderr.
  const ending = new AbortController();
  setMaxListeners(0, ending.signal);
  const end = (): void => ending.abort();
  const thrown: unknown[] = [];
  const fail = (error: unknown): void => {
    thrown.push(error);
    end();
  };
  const pending = new Set<Promise<unknown>>();
  // Callbacks are called from timers and streams, where an exception would crash the caller's process.
  const guarded = <Value>(callback: ((value: Value) => unknown) | undefined) =>
    callback &&
    ((value: Value): void => {
      try {
        if (thrown.length > 0) return;
        const call: Promise<unknown> = Promise.resolve(callback(value))
          .catch(fail)
          .finally(() => pending.delete(call));
        pending.add(call);
      } catch (error) {
        fail(error);
      }
    });
  const onProgress = guarded(options.onProgress);

  options.signal?.addEventListener('abort', end);
  const [outcome] = await Promise.allSettled([
    run({
      signal: ending.signal,
      progress: {
        update: (text) => onProgress?.({type: 'status', text: conceal(text)}),
        note: (text) => onProgress?.({type: 'note', text: conceal(text)}),
        stop() {},
      },
      observe: callingBack({onEntry: guarded(options.onEntry), onNotice: guarded(options.onNotice)}),
      nameOf: (key) => key,
      configPath: options.config,
    }),
  ]);
  await Promise.all(pending);
  options.signal?.removeEventListener('abort', end);
  if (thrown.length > 0) throw thrown[0];
  if (outcome.status === 'fulfilled') return JSON.parse(JSON.stringify(outcome.value)) as Result;
  if (outcome.reason instanceof Error && outcome.reason.name === 'AbortError') options.signal?.throwIfAborted();
  throw concealed(outcome.reason);
}

/** An error may quote a server or a controller, and so a Secret's value. */
function concealed(error: unknown): unknown {
  if (!(error instanceof Error)) return error;
  const [message, stack] = [conceal(error.message), conceal(error.stack ?? '')];
  if (message === error.message && stack === (error.stack ?? '')) return error;
  return Object.assign(new Error(message), {name: error.name, stack});
}

function callingBack({onEntry, onNotice}: Pick<SharedOptions, 'onEntry' | 'onNotice'>): Observe {
  return (censor) => {
    const held = new HeldItems<() => void>((deliver) => deliver());
    const hold = <Data>(data: Data, callback: (data: Data) => void): void =>
      held.add(() => {
        const json = JSON.stringify(censor.toShow(data));
        censor.notePrinted(json);
        // A copy, so that a callback cannot change what the judge holds.
        callback(JSON.parse(json) as Data);
      });
    return {
      take(notices, entry) {
        if (entry && onEntry) hold(entry, onEntry);
        if (onNotice) for (const notice of notices) hold(notice, onNotice);
      },
      tick: (now) => held.release(now),
      finish: () => held.release(Infinity),
    };
  };
}
