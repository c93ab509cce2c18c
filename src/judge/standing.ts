import {nameOf} from '../history/object.js';
import {isPending} from './status.js';
import type {Tree} from './tree.js';
import {showDuration} from './words.js';
import type {World} from './world.js';

/** Where a watched tree stands. `summary` fits a table; `doubt`, if set, says why that is no pass and what to do. */
export interface Standing {
  summary: string;
  doubt?: string;
}

export function standingOf(world: World, tree: Tree, now: number): Standing {
  const target = tree.liveTarget;
  const attended = tree.controllers.size > 0 || tree.outputAt !== undefined || tree.children().length > 0;
  const status = target && world.statusOf(target);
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
  const lagging = tree.children().find((child) => world.statusOf(child).state === 'behind');
  if (lagging) {
    const summary = `waiting for ${nameOf(lagging.object)}`;
    return {summary, doubt: `was still ${summary}, where ${world.statusOf(lagging).message}. Watch for longer`};
  }
  const {quietMs} = world.settings;
  if (now - tree.disturbedAt < quietMs) {
    return {
      summary: 'still changing',
      doubt: `had not been quiet for ${showDuration(quietMs)} when the watch ended. Watch for longer`,
    };
  }
  if (tree.unansweredAt !== undefined) {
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

/** At the end of a watch: whether the tree has converged, has had all its time and not, or neither. */
export function outcomeAt(world: World, tree: Tree, now: number): Tree['outcome'] {
  const target = tree.liveTarget;
  if (world.blind || !tree.target) return undefined;
  if (!standingOf(world, tree, now).doubt) return 'converged';
  if (!target) return undefined;
  const since =
    tree.pendingSince ?? tree.unansweredAt ?? (world.statusOf(target).state === 'silent' ? world.startedAt : Infinity);
  return world.statusOf(target).state === 'stalled' || now - since >= world.settings.timeoutMs ? 'failed' : undefined;
}
