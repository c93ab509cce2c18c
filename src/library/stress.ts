import {randomInt} from 'node:crypto';
import type {Report} from '../model/report.js';
import {DEFAULT_RECHECK_MS} from '../model/settings.js';
import {UserError} from '../model/user-error.js';
import {ReportFiles} from '../report/files/report-files.js';
import type {DryRun} from '../run/stress/dry-run.js';
import type {StressOptions} from '../run/stress/options.js';
import {runStress} from '../run/stress/stress.js';
import type {GivenForStress} from './config/merge.js';
import type {Host} from './host.js';
import {sandboxOptions} from './options/declarations.js';
import type {NameOf} from './options/option.js';
import {shardOf} from './options/shard.js';
import {parseBudget} from './options/syntax.js';
import {readTargets, type StressTarget} from './read-targets.js';
import {
  connectOptionsOf,
  filesRead,
  millisecondsOf,
  refuseContradictions,
  sandboxOptionsOf,
  settingsOf,
  sourceOptionsOf,
} from './run-options.js';
import {withReports} from './with-reports.js';

const DEFAULT_SHRINK_MS = 30_000;
const SEEDS = 100_000;

export interface StressHost extends Host, Pick<StressOptions, 'confirm'> {
  /** The command line that repeats the run with this seed. */
  replayOf?: (seed: number) => string[];
}

/** Stresses the targets in turn, and writes the report files. */
export async function stress(
  targets: StressTarget[],
  options: GivenForStress,
  host: StressHost,
): Promise<Report | DryRun> {
  const {signal, progress, nameOf, confirm} = host;
  refuseContradictions(options, nameOf);
  refuseUnusable(targets, options, nameOf);
  const {stop, start, dryRun = false} = options;
  const shard = options.shard ? shardOf(options.shard, process.env) : undefined;
  // Shards must agree on the seed, or together they would not run the whole.
  const seed = options.seed ?? (shard ? 1 : randomInt(SEEDS));
  const record = options.record || undefined;
  const reports = await ReportFiles.open(dryRun ? [] : options.report, {
    inputs: [host.configPath, ...filesRead(options), ...targets.flatMap(({values}) => values)],
    folders: {paths: targets.flatMap(({files}) => files), only: '.json'},
    record,
  });
  return reports.covering('stress', targets.flatMap(({target}) => target).join(' '), async () =>
    runStress({
      ...(await readTargets(targets, options, host)),
      scenarios: options.scenario ?? [],
      plans: options.plan,
      savePlans: options.savePlans || undefined,
      seed,
      shard,
      parallel: options.parallel,
      budgetMs: options.budget === undefined ? undefined : parseBudget(options.budget),
      shrinkMs: options.shrink === false ? 0 : (millisecondsOf(options.shrinkTime) ?? DEFAULT_SHRINK_MS),
      sandbox: options.sandbox ? {...sandboxOptionsOf(options), execReplies: options.exec} : undefined,
      operator: options.operator,
      sameNamespace: options.sameNamespace ?? false,
      unconfined: options.unconfined ?? false,
      allowedReferences: options.allowReference ?? [],
      restart: stop && start ? {stop, start} : undefined,
      upgradeFrom: options.upgradeFrom,
      dryRun,
      connect: connectOptionsOf(options, host.terminal),
      ...sourceOptionsOf(options, nameOf),
      settings: {...settingsOf(options), recheckMs: options.timeout === undefined ? DEFAULT_RECHECK_MS : undefined},
      record,
      replay: host.replayOf?.(seed),
      confirm,
      progress,
      observe: withReports(host.observe, reports),
      signal,
    }),
  );
}

function refuseUnusable(targets: StressTarget[], options: GivenForStress, name: NameOf): void {
  const stray = Object.keys(sandboxOptions).find((key) => options[key as keyof typeof sandboxOptions] !== undefined);
  if (stray && !options.sandbox) {
    throw new UserError(`${name(stray)} is for the sandbox. Add ${name('sandbox')}, or leave it out.`);
  }
  if (options.upgradeFrom?.trim() === '') {
    throw new UserError(
      `${name('upgradeFrom')} is empty. Give the command that runs the old version, or leave it out.`,
    );
  }
  if (options.upgradeFrom !== undefined && !options.command?.length) {
    throw new UserError(`${name('upgradeFrom')} needs a version to upgrade to. Add ${name('command')}.`);
  }
  const readers = targets.filter(({files}) => files.includes('-')).length;
  if (readers > 1) throw new UserError('several targets cannot all read stdin. Give them files.');
  if (readers > 0 && options.logs?.includes('-')) {
    throw new UserError('-f and --logs cannot both read stdin. Give one of them a file.');
  }
}
