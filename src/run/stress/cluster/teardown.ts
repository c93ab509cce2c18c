import {showList} from '../../../model/words.js';
import {foldByCause} from '../../../model/fold-by-cause.js';
import type {Progress} from '../../../model/progress.js';
import type {LiveSources} from '../../session/live-sources.js';
import type {Attribution} from '../copies/attribution.js';
import type {Cleanup} from '../copies/cleanup.js';
import type {SharedObjects} from './shared-objects.js';

/** What a run has put on a cluster that is not a sandbox. */
export interface RunObjects {
  run: string;
  attribution: Attribution;
  cleanup: Cleanup;
  sharedObjects: SharedObjects;
}

/** The controller stops near the end, since it may have finalizers to remove, for which it gets `graceMs`. */
export async function tearDown(
  {attribution, cleanup, sharedObjects}: RunObjects,
  controller: LiveSources['controller'],
  graceMs: number,
): Promise<void> {
  await cleanup.removeAll(attribution.copies);
  await sharedObjects.release(controller?.running === false ? 0 : graceMs);
  if (controller) {
    await controller.stop();
    cleanup.noteController('exited');
  }
  await cleanup.sweep(attribution.copies);
}

export function reportLeftovers({run, cleanup, sharedObjects}: RunObjects, progress: Progress): void {
  const forced = [...cleanup.forced, ...sharedObjects.forced];
  const leftovers = [...cleanup.leftovers, ...sharedObjects.leftovers];
  if (forced.length > 0) {
    progress.note(
      `Removed finalizers that the controller had left, so what they guarded may remain: ${showList(forced)}`,
    );
  }
  if (leftovers.length === 0) return;
  const runs = [...new Set([run, ...sharedObjects.installers])];
  progress.note(['Not everything was removed:', ...foldByCause(leftovers)].join('\n  '));
  progress.note(`To try again, on the same cluster: kubectl reconcile cleanup ${runs.join(' ')}`);
}
