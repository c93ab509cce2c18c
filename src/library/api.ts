import {once} from 'node:events';
import {secretValues} from '../model/conceal.js';
import type {Report} from '../model/report.js';
import {UserError} from '../model/user-error.js';
import {withCallbackHost} from './callback-host.js';
import * as checking from './check.js';
import {findConfig, type ConfigFile} from './config/find.js';
import {mergeForCheck, mergeForStress, mergeForWatch, mergeTargets} from './config/merge.js';
import {commandOf, targetsOf, withVaryAsText} from './config/resolve.js';
import type {Config} from './config/schema.js';
import {checkOptions, stressOptions, watchOptions} from './options/declarations.js';
import {valuesOf} from './options/option.js';
import * as stressing from './stress.js';
import type {CheckOptions, DryRunResult, Preview, SharedOptions, StressOptions, WatchOptions} from './types.js';
import {refuseStdin, validate} from './validate.js';
import {namesNothing} from './watch-request.js';
import * as watching from './watch.js';

/** Judges saved recordings, audit logs and controller logs, with no cluster. */
export async function check(options: CheckOptions): Promise<Report> {
  validate('check', options);
  return withCallbackHost(options, async (host) => {
    const {intent, expect} = options;
    const given = {...valuesOf(checkOptions, options), intent, expect};
    const merged = mergeForCheck(given, await configOf(options, host.signal)).options;
    const files = [options.files].flat();
    refuseStdin(files);
    return checking.check(files, merged, host);
  });
}

/** Watches a controller at work until `for`, `untilConverged` or `signal` ends it, and judges whether it converges. */
export async function watch(options: WatchOptions): Promise<Report> {
  validate('watch', options);
  return withCallbackHost(options, async (host) => {
    const {intent, expect} = options;
    const given = {...valuesOf(watchOptions, options), intent, expect, command: commandIn(options)};
    const merged = mergeForWatch(given, await configOf(options, host.signal)).options;
    refuseStdin(merged.logs, merged.auditLog, merged.files);
    const targets = [options.targets ?? []].flat();
    if (namesNothing(targets, merged))
      throw new UserError('watch(): say what to watch, with targets, files, kustomize or allNamespaces.');
    return watching.watch(targets, merged, host);
  });
}

/** Says what a stress run would create and try, and changes nothing. */
export function stress(options: StressOptions & {dryRun: true}): Promise<DryRunResult>;
/** Provokes a controller, and judges whether it always ends in the same state. */
export function stress(options: StressOptions & {dryRun?: false}): Promise<Report>;
export function stress(options: StressOptions): Promise<Report | DryRunResult>;
export async function stress(options: StressOptions): Promise<Report | DryRunResult> {
  validate('stress', options);
  return withCallbackHost(options, async (host) => {
    const {intent, expect, exec} = options;
    const given = {
      ...valuesOf(stressOptions, withVaryAsText(options)),
      intent,
      expect,
      exec,
      command: commandIn(options),
    };
    const file = await configOf(options, host.signal);
    // The type of the result depends on this option alone.
    if (file?.config.dryRun && options.dryRun === undefined) {
      throw new UserError(`${file.path} sets dryRun. Pass dryRun: true as well, or dryRun: false to run it.`);
    }
    const merged = mergeForStress(given, file).options;
    const targets = options.targets
      ? targetsOf(asFile(options))
      : mergeTargets(options.target?.trim().split(/\s+/) ?? [], given, file, host.nameOf);
    if (targets.length === 0)
      throw new UserError('stress(): say what to stress, with files, target, targets or config.');
    refuseStdin(merged.logs, merged.auditLog, merged.plan, ...targets.flatMap(({files, values}) => [files, values]));
    const confirm = async (previews: Preview[]): Promise<void> => {
      if (!merged.yes) await askCaller(previews, options.confirm, host.signal);
    };
    const result = await stressing.stress(targets, merged, {...host, confirm});
    return 'plans' in result ? {plans: result.plans} : result;
  });
}

async function askCaller(previews: Preview[], confirm: StressOptions['confirm'], signal: AbortSignal): Promise<void> {
  if (!confirm) {
    throw new UserError(
      `This would create objects in ${previews[0]?.context}. Pass yes: true, a confirm callback, or sandbox: true.`,
    );
  }
  signal.throwIfAborted();
  const answer = await Promise.race([once(signal, 'abort'), confirm(structuredClone(secretValues.hideIn(previews)))]);
  signal.throwIfAborted();
  if (answer !== true) throw new UserError('Cancelled. Nothing was changed.');
}

async function configOf({config}: SharedOptions, signal: AbortSignal): Promise<ConfigFile | undefined> {
  return config === undefined ? undefined : findConfig(config, signal);
}

function commandIn(options: Pick<Config, 'command'>): string[] | undefined {
  return options.command === undefined ? undefined : commandOf(asFile({command: options.command}));
}

/** Options mean what the same keys would in a file in the current folder. */
function asFile(config: Partial<Config>): {path: string; config: Partial<Config>} {
  return {path: '.', config};
}
