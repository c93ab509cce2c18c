import {nameOf} from '../model/object.js';
import {isInactive} from './kinds.js';
import {isPending} from './status.js';
import type {Member, Tree, TreeResult} from './tree.js';
import {showDuration} from '../model/words.js';
import type {ObjectStore} from './object-store.js';

/** How far a watched tree has got. `summary` fits a table; `doubt`, if set, says why it can't pass and what to do. */
export interface Convergence {
  summary: string;
  doubt?: string;
}

export function convergenceOf(store: ObjectStore, tree: Tree, now: number): Convergence {
  const target = tree.liveTarget;
  const attended = tree.learned.controllers.size > 0 || tree.outputAt !== undefined || tree.children().length > 0;
  const status = target && store.statusOf(target);
  if (!attended && (status?.state ?? 'silent') === 'silent') {
    return {
      summary: target ? 'no controller' : 'deleted',
      doubt:
        'shows no sign of a controller: it has no status and owns nothing. Start the controller, and check that it covers this namespace',
    };
  }
  if (!status) return {summary: 'deleted'};
  if (isPending(status)) {
    return {
      summary: status.message,
      doubt: `had not converged when the watch ended: ${status.message}. Watch for longer`,
    };
  }
  const lagging = tree.children().find((child) => store.statusOf(child).state === 'behind');
  if (lagging) {
    const summary = `waiting for ${nameOf(lagging.object)}`;
    return {summary, doubt: `was still ${summary}, where ${store.statusOf(lagging).message}. Watch for longer`};
  }
  const {quietMs} = store.settings;
  if (now - tree.quietSince < quietMs) {
    return {
      summary: 'still changing',
      doubt: `had not been quiet for ${showDuration(quietMs)} when the watch ended. Watch for longer`,
    };
  }
  if (tree.waiting.unansweredSince !== undefined) {
    return {
      summary: 'no reaction',
      doubt:
        'has no observedGeneration, and nothing reacted to its last change, so its status may be out of date. Watch for longer, or run kubectl reconcile-stress',
    };
  }
  if (status.state !== 'current' && (tree.inputAt === undefined || tree.outputAt === undefined)) {
    return {
      summary: status.message,
      doubt:
        'has no observedGeneration or Ready condition to show that it converged. Change its spec while watching, or run kubectl reconcile-stress',
    };
  }
  return {summary: 'converged'};
}

/** A watched target can converge before its children do, but `expect` is checked only once they have too. */
export function unfinishedChild(store: ObjectStore, tree: Tree): Member | undefined {
  return tree.children().find((child) => !isInactive(child.object) && isPending(store.statusOf(child)));
}

/** At the end of a watch: converged, failed because it stalled or timed out, or undefined if it is too soon to tell. */
export function outcomeAt(store: ObjectStore, tree: Tree, now: number): TreeResult['outcome'] {
  const target = tree.liveTarget;
  if (store.watchWasDown || !tree.target) return undefined;
  if (!convergenceOf(store, tree, now).doubt) return 'converged';
  if (!target) return undefined;
  const since =
    tree.waiting.pendingSince ??
    tree.waiting.unansweredSince ??
    (store.statusOf(target).state === 'silent' ? store.startedAt : Infinity);
  return store.statusOf(target).state === 'stalled' || now - since >= store.settings.timeoutMs ? 'failed' : undefined;
}
