import {showList} from '../judge/words.js';
import type {Progress} from '../report/progress.js';
import type {LiveSources} from '../sources/live-sources.js';
import type {Attribution} from './lab/attribution.js';
import type {Cleanup} from './lab/cleanup.js';
import type {Tenancy} from './tenancy.js';

/** What a run has on a cluster that will outlive it. */
export interface Stay {
  run: string;
  attribution: Attribution;
  cleanup: Cleanup;
  tenancy: Tenancy;
}

/** The controller stops near the end, since it may have finalizers to remove, for which it gets `graceMs`. */
export async function tearDown(
  {attribution, cleanup, tenancy}: Stay,
  controller: LiveSources['controller'],
  graceMs: number,
): Promise<void> {
  await cleanup.removeAll(attribution.copies);
  await tenancy.release(controller?.running === false ? 0 : graceMs);
  if (controller) {
    await controller.stop();
    cleanup.upSince = -Infinity;
  }
  await cleanup.sweep(attribution.copies);
}

export function tellOfLeftovers({run, cleanup, tenancy}: Stay, progress: Progress): void {
  const forced = [...cleanup.forced, ...tenancy.forced];
  const leftovers = [...cleanup.leftovers, ...tenancy.leftovers];
  if (forced.length > 0) {
    progress.note(
      `Removed finalizers that the controller had left, so what they guarded may remain: ${showList(forced)}`,
    );
  }
  if (leftovers.length === 0) return;
  const runs = [...new Set([run, ...tenancy.installers])];
  progress.note(['Not everything was removed:', ...leftovers].join('\n  '));
  progress.note(`To try again, on the same cluster: kubectl reconcile cleanup ${runs.join(' ')}`);
}
