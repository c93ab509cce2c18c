import {isCrd} from '../kube/crd.js';
import {messageOf} from '../model/user-error.js';
import type {Item} from './inventory.js';
import type {Remover} from './remover.js';
import {itemsOf, type Run} from './find-runs.js';

/**
 * Removes the objects of these runs, except those in use, and returns the reason for each failure. Controllers have
 * `graceMs` to remove their finalizers. `recheck` tests again whether an installed object is in use.
 */
export async function removeRuns(
  runs: Run[],
  remover: Remover,
  graceMs: number,
  recheck: (item: Item) => Promise<string | undefined>,
): Promise<Map<Item, string>> {
  const failures = new Map<Item, string>();
  const forceAt = Date.now() + graceMs;
  const attempt = (item: Item, step: () => Promise<void>): Promise<void> =>
    step().catch((error: unknown) => void failures.set(item, messageOf(error)));
  const remove = (items: Item[], from = forceAt): Promise<unknown> =>
    Promise.all(items.map((item) => attempt(item, () => remover.remove(item, from))));

  remover.orphans = runs.some(({adopted}) => adopted.length > 0);
  await Promise.all(
    runs.map(async (run) => {
      // Objects with finalizers go first, while their controller can still read their inputs and write in their
      // namespace.
      await remove(run.copies.filter(hasFinalizers));
      // Delete owners before children, or a controller would recreate the children.
      await remove(run.copies.filter((item) => !hasFinalizers(item) && !isInScratch(run, item)));
      const late = run.output.filter((item) => hasFinalizers(item) || !isInScratch(run, item));
      await Promise.all([remove(run.namespaces), remove(late, Math.max(forceAt, Date.now() + graceMs))]);
    }),
  );

  const installed = runs.flatMap((run) => run.installed.map((item) => ({run, item})));
  for (const {run, item} of installed.sort((a, b) => Number(isCrd(a.item.object)) - Number(isCrd(b.item.object)))) {
    if (run.inUse.has(item) || failures.has(item)) continue;
    await attempt(item, async () => {
      const reason = await recheck(item);
      if (reason === undefined) await remover.remove(item, Date.now() + graceMs);
      else run.inUse.set(item, reason);
    });
  }
  // Keep the Lease while anything remains, since it shows other machines that the run has ended.
  await remove(runs.flatMap((run) => (itemsOf(run).some((item) => failures.has(item)) ? [] : (run.lease ?? []))));
  return failures;
}

/** Whether the object is in a scratch namespace, and so is deleted with it unless a finalizer blocks that. */
export function isInScratch({namespaces}: Run, {object}: Item): boolean {
  return namespaces.some((each) => each.object.metadata.name === object.metadata.namespace);
}

function hasFinalizers({object}: Item): boolean {
  return (object.metadata.finalizers ?? []).length > 0;
}
