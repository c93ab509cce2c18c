import type {History} from '../../model/history.js';
import {excuseForExit} from '../../judge/excused-exit.js';
import type {TestCluster} from './cluster/test-cluster.js';
import {whyChildIsUnsafe} from './reach/children.js';
import {Halted} from './trials/halted.js';

/** Each target's trials say whether they can go on after the controller has exited. */
export interface ExitHandling {
  survives: () => boolean;
}

/**
 * Halts the trials when one of the signals is aborted, the sandbox fails, the controller exits, or it creates a child that
 * could affect the user's objects.
 */
export function haltOnTrouble(
  halt: AbortController,
  signals: AbortSignal[],
  history: History,
  {sandbox, surroundings}: Pick<TestCluster, 'sandbox' | 'surroundings'>,
  exits: ExitHandling,
): void {
  const stop = (): void => halt.abort(new Halted());
  for (const signal of signals) signal.addEventListener('abort', stop);
  void sandbox?.failure.then((message) => {
    history.append({type: 'limit', message, inconclusive: true});
    stop();
  });
  history.listen((entry) => {
    if (entry.type === 'controller' && entry.event === 'exited')
      return excuseForExit(entry) === undefined && exits.survives() ? undefined : stop();
    if (entry.type !== 'object' || entry.role !== 'child' || !entry.tree) return;
    const message =
      surroundings && !halt.signal.aborted ? whyChildIsUnsafe(entry.object, entry.tree, surroundings) : undefined;
    if (message === undefined) return;
    stop();
    // Appending from inside a listener would give later listeners this entry before the one that caused it.
    queueMicrotask(() => history.append({type: 'limit', message, inconclusive: true}));
  });
}
