import {nameOf} from '../model/object.js';
import {showDuration} from '../model/words.js';
import {observedGeneration} from './conditions.js';
import {healthRuleOf} from './health/kinds.js';
import {isInactive} from './kinds.js';
import {editAfterStatus} from './late-edit.js';
import type {ObjectStore} from './object-store.js';
import {rootCauseOf} from './root-cause.js';
import {isPending, type Status} from './status.js';
import type {Member, Tree, TreeResult} from './tree.js';

/** How far a watched tree has got. `summary` fits a table; `doubt`, if set, says why it can't pass and what to do. */
export interface Convergence {
  summary: string;
  doubt?: string;
}

const SAY_WHAT_IS_HEALTHY =
  'Say what healthy means with expect or intent.readyCondition in reconcile.yaml, or run kubectl reconcile-stress';

export function convergenceOf(store: ObjectStore, tree: Tree, now: number): Convergence {
  const target = tree.liveTarget;
  const status = target && store.statusOf(target);
  const isPassive = target !== undefined && healthRuleOf(target.object).isPassive === true;
  if (status?.doubt !== undefined) return notYet(store, tree, status.doubt, 'That is not known to be a fault');
  if (isPassive && store.hasActiveTarget && status?.state !== 'terminating') return {summary: 'nothing to wait for'};
  if (!isAttended(tree) && (status?.state ?? 'silent') === 'silent') {
    return {
      summary: target ? 'no controller' : 'deleted',
      doubt:
        'shows no sign of a controller: it has no status and owns nothing. Start the controller, and check that it covers this namespace',
    };
  }
  if (!target || !status) return {summary: 'deleted'};
  if (isPending(status)) return notYet(store, tree, status.message, 'Watch for longer');
  const child = awaitedChild(store, tree, target);
  if (child) {
    const summary = `waiting for ${nameOf(child.object)}`;
    const {message, doubt = message} = store.statusOf(child);
    return {summary, doubt: `was still ${summary}, where ${doubt}. ${causeOr('Watch for longer', store, tree, doubt)}`};
  }
  const {quietMs} = store.settings;
  if (now - tree.quietSince < quietMs) {
    return {
      summary: 'still changing',
      doubt: `had not been quiet for ${showDuration(quietMs)} when the watch ended. Watch for longer`,
    };
  }
  return lackOfEvidence(store, tree, target, status) ?? {summary: 'converged'};
}

/** For a tree that is quiet, and shows no trouble. */
function lackOfEvidence(store: ObjectStore, tree: Tree, target: Member, status: Status): Convergence | undefined {
  if (tree.waiting.unansweredSince !== undefined) {
    return {
      summary: 'no reaction',
      doubt:
        'has no observedGeneration, and nothing reacted to its last change, so its status may be out of date. Watch for longer, or run kubectl reconcile-stress',
    };
  }
  const hasReacted = tree.inputAt !== undefined && tree.outputAt !== undefined;
  const edit = hasReacted ? undefined : editAfterStatus(target, tree);
  if (edit) {
    return {
      summary: 'its spec is newer than its status',
      doubt: `has no observedGeneration, and its spec is newer than its status: ${edit}. Check that its controller is running`,
    };
  }
  if (status.state === 'current') return undefined;
  const isSpecSeen = hasReacted || observedGeneration(target.object) !== undefined;
  if (!isSpecSeen) {
    return {
      summary: status.message,
      doubt:
        'has no observedGeneration or Ready condition to show that it converged. Change its spec while watching, or run kubectl reconcile-stress',
    };
  }
  const isVouchedFor =
    healthRuleOf(target.object).isPassive === true ||
    Boolean(store.settings.expect?.length) ||
    activeChildren(tree)
      .map((child) => store.statusOf(child))
      .some(({state, doubt}) => state === 'current' && doubt === undefined);
  if (isVouchedFor) return undefined;
  return {
    summary: status.message,
    doubt: `was seen by its controller, but neither its status nor a child's says that it is healthy. ${SAY_WHAT_IS_HEALTHY}`,
  };
}

function notYet(store: ObjectStore, tree: Tree, why: string, otherwise: string): Convergence {
  return {
    summary: why,
    doubt: `had not converged when the watch ended: ${why}. ${causeOr(otherwise, store, tree, why)}`,
  };
}

function causeOr(otherwise: string, store: ObjectStore, tree: Tree, said: string): string {
  const cause = rootCauseOf(store, tree)?.text;
  return cause === undefined || cause.endsWith(said) ? otherwise : `Cause: ${cause}`;
}

function isAttended(tree: Tree): boolean {
  return tree.learned.controllers.size > 0 || tree.outputAt !== undefined || tree.children().length > 0;
}

export function activeChildren(tree: Tree): Member[] {
  return tree.children().filter(({object}) => !isInactive(object));
}

/** A built-in kind's status already accounts for its children. Any other may say Ready over a broken one. */
function awaitedChild(store: ObjectStore, tree: Tree, {object}: Member): Member | undefined {
  const lagging = tree.children().find((child) => store.statusOf(child).state === 'behind');
  const {status: ownRule, isPassive} = healthRuleOf(object);
  if (lagging || ownRule || isPassive) return lagging;
  return activeChildren(tree).find((child) => ['stalled', 'progressing'].includes(store.statusOf(child).state));
}

/** A watched target can converge before its children do, but `expect` is checked only once they have too. */
export function unfinishedChild(store: ObjectStore, tree: Tree): Member | undefined {
  return activeChildren(tree).find((child) => isPending(store.statusOf(child)));
}

/** At the end of a watch: converged, failed because it stalled or timed out, or undefined if it is too soon to tell. */
export function outcomeAt(store: ObjectStore, tree: Tree, now: number): TreeResult['outcome'] {
  const target = tree.liveTarget;
  if (store.watchWasDown || !tree.target) return undefined;
  if (!convergenceOf(store, tree, now).doubt) return 'converged';
  if (!target) return undefined;
  const {state, isBlameless} = store.statusOf(target);
  if (isBlameless) return undefined;
  // Many kinds never get a status, so silence counts only if nothing was made for the object either.
  const isIgnored = state === 'silent' && tree.children().length === 0;
  const since = tree.waiting.pendingSince ?? tree.waiting.unansweredSince ?? (isIgnored ? store.startedAt : Infinity);
  return state === 'stalled' || now - since >= store.settings.timeoutMs ? 'failed' : undefined;
}
