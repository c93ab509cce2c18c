import {isCrd} from '../stress/subject/definitions.js';
import {messageOf} from '../user-error.js';
import type {Item} from './inventory.js';
import type {Remover} from './remover.js';
import {itemsOf, type Run} from './survey.js';

/**
 * Removes all that these runs have, but for what is in use, and gives the reason for each object that it couldn't.
 * Controllers have `graceMs` to remove their finalizers. `recheck` looks again at whether an installed object is in use.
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
      // These go first, while their controller can still read their inputs and write in their namespace.
      await remove(run.copies.filter(isHeldBack));
      // Children after their owners, or a controller would make them again.
      await remove(run.copies.filter((item) => !isHeldBack(item) && !isInScratch(run, item)));
      const late = run.output.filter((item) => isHeldBack(item) || !isInScratch(run, item));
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
  // While anything is left, the Lease is what shows other machines that the run is over.
  await remove(runs.flatMap((run) => (itemsOf(run).some((item) => failures.has(item)) ? [] : (run.lease ?? []))));
  return failures;
}

/** It goes with its namespace, unless a finalizer holds it. */
export function isInScratch({namespaces}: Run, {object}: Item): boolean {
  return namespaces.some((each) => each.object.metadata.name === object.metadata.namespace);
}

function isHeldBack({object}: Item): boolean {
  return (object.metadata.finalizers ?? []).length > 0;
}
