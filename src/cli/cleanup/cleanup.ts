import {rm} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {showCount, showList} from '../../model/words.js';
import type {Cluster} from '../../kube/cluster.js';
import {connect, type ConnectOptions} from '../../kube/connect.js';
import {serverTime} from '../../kube/server-time.js';
import {staleScratchDirs} from '../../process/scratch.js';
import {agrees} from '../terminal/ask.js';
import {printable, printableJson} from '../../model/printable.js';
import {startProgress} from '../terminal/progress.js';
import {cacheDir} from '../../sandbox/binaries.js';
import {messageOf, UserError} from '../../model/user-error.js';
import {
  resultOfRun,
  countOf,
  drawLeftovers,
  drawResult,
  unlistedResources,
  type CleanupResult,
} from '../../cleanup/result.js';
import {whyInUse} from '../../cleanup/in-use.js';
import type {Item} from '../../cleanup/inventory.js';
import {removeRuns} from '../../cleanup/remove-runs.js';
import {Remover} from '../../cleanup/remover.js';
import {readLeases, whyNeeded} from '../../cleanup/run-lease.js';
import {findRuns, type FoundRuns, type RunChoice} from '../../cleanup/find-runs.js';

export interface CleanupOptions extends RunChoice {
  connect: ConnectOptions;
  dryRun: boolean;
  yes: boolean;
  /** How long controllers get to remove their finalizers. */
  graceMs: number;
  output: 'text' | 'json';
  signal: AbortSignal;
}

/** Lists what runs have left and, with consent, removes it. Gives the exit code. */
export async function runCleanup(options: CleanupOptions): Promise<number> {
  const {signal} = options;
  const cluster = await connect(options.connect);
  signal.addEventListener('abort', () => cluster.close());
  try {
    const account = await cleanUp(cluster, options);
    if (options.output === 'json') process.stdout.write(`${printableJson(account, 2)}\n`);
    return countOf(account, 'failed') > 0 ? 2 : 0;
  } catch (error) {
    throw signal.aborted ? new UserError('interrupted. Run it again to see what is left.') : error;
  } finally {
    cluster.close();
  }
}

async function cleanUp(cluster: Cluster, options: CleanupOptions): Promise<CleanupResult> {
  const screen = options.output === 'json' ? process.stderr : process.stdout;
  const say = (...lines: string[]): void => void screen.write(`${lines.map(printable).join('\n')}\n`);
  const found = await findRuns(cluster, options);
  const parents = options.runs.length > 0 ? [] : [tmpdir(), cacheDir(process.env)];
  const folders = (await Promise.all(parents.map(staleScratchDirs))).flat();
  const planned: CleanupResult = {
    schemaVersion: 1,
    runs: found.runs.map((run) => resultOfRun(run, found.now)),
    folders: folders.map((path) => ({path, outcome: 'found'})),
    unseen: unlistedResources(found),
    forced: [],
  };
  say(`Context ${cluster.context} (${cluster.server})`, ...drawLeftovers(planned, cluster.namespace));
  const missing = options.runs.filter((id) => !found.runs.some((run) => run.id === id));
  if (missing.length > 0) say(`Found nothing of run ${showList(missing)}.`);

  const count = countOf(planned, 'found');
  if (count === 0 || options.dryRun) {
    say(count === 0 ? 'Nothing to remove.' : `Would remove ${showCount(count, 'leftover')}.`);
    return planned;
  }
  if (!options.yes) await askConsent(count, options.signal);
  const account = {
    ...planned,
    ...(await removeObjects(cluster, found, options)),
    folders: await Promise.all(folders.map(removeFolder)),
  };
  say(...drawResult(account, planned));
  return account;
}

async function askConsent(count: number, signal: AbortSignal): Promise<void> {
  if (!process.stdin.isTTY) throw new UserError('There is no terminal to ask on. Pass --yes, or --dry-run.');
  const isAgreed = await agrees(`Remove ${showCount(count, 'leftover')}?`, signal);
  if (!isAgreed) throw new UserError('Cancelled. Nothing was changed.');
}

async function removeObjects(
  cluster: Cluster,
  found: FoundRuns,
  {graceMs, force, signal}: CleanupOptions,
): Promise<Pick<CleanupResult, 'runs' | 'forced'>> {
  const agreed = found.runs.filter(({state}) => state === 'over').map(({id}) => id);
  const progress = startProgress();
  const remover = new Remover(cluster, signal);
  const recheck = async (item: Item): Promise<string | undefined> =>
    whyNeeded(item, await readLeases(cluster), await serverTime(cluster)) ?? whyInUse(cluster, item, () => false);
  try {
    // The prompt may have waited for hours, and a run may have resumed since.
    const {runs, now} = agreed.length > 0 ? await findRuns(cluster, {runs: agreed, force}) : {runs: [], now: found.now};
    const over = runs.filter(({state}) => state === 'over');
    if (over.length > 0) progress.update('Removing');
    const failures = await removeRuns(over, remover, graceMs, recheck);
    signal.throwIfAborted();
    const all = [...found.runs.filter(({id}) => !agreed.includes(id)), ...runs];
    return {runs: all.map((run) => resultOfRun(run, now, failures)), forced: [...remover.forced]};
  } finally {
    progress.stop();
  }
}

function removeFolder(path: string): Promise<CleanupResult['folders'][number]> {
  return rm(path, {recursive: true, force: true}).then(
    () => ({path, outcome: 'removed'}),
    (error: unknown) => ({path, outcome: 'failed', reason: messageOf(error)}),
  );
}
