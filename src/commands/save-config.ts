import {existsSync} from 'node:fs';
import {writeFile} from 'node:fs/promises';
import {dirname, resolve} from 'node:path';
import type {TargetWords} from '../config/resolve.js';
import type {Config} from '../config/schema.js';
import type {PlanSummary} from '../stress/plan.js';
import {messageOf, UserError} from '../user-error.js';
import {note} from './configure.js';

export interface Saving {
  flags: {'dry-run'?: boolean; token?: string};
  targets: TargetWords[];
  command: string[];
  intent: Config['intent'];
}

/** Refuses now what it could not save later, before a sandbox has been started for nothing. */
export function planSaver(path: string, saving: Saving): (plans: PlanSummary[]) => Promise<void> {
  const {flags, targets, command, intent} = saving;
  const folder = path === '-' ? process.cwd() : dirname(resolve(path));
  if (!flags['dry-run']) throw new UserError('--save-config writes the plan of a dry run. Add --dry-run.');
  if (targets.some(({files}) => files.includes('-'))) {
    throw new UserError('--save-config cannot refer to manifests on stdin. Put them in a file, and give that to -f.');
  }
  if (path !== '-' && existsSync(path)) {
    throw new UserError(`--save-config never overwrites, and ${path} exists. Remove it, or give another name.`);
  }
  if (!existsSync(folder)) throw new UserError(`Cannot write ${path}: its folder does not exist. Create it first.`);

  return async (plans) => {
    const [{keysFor, targetKeysFor}, {planToYaml}] = await Promise.all([
      import('../config/from-flags.js'),
      import('../config/plan-file.js'),
    ]);
    const planned = targets.flatMap((words, index) =>
      plans[index] ? {keys: targetKeysFor(words, folder), plan: plans[index]} : [],
    );
    const text = planToYaml({...keysFor(flags, command, folder), intent}, planned);
    if (flags.token) note('--token is not saved. Pass it again with each run.');
    if (path === '-') return void process.stdout.write(text);
    await writeFile(path, text, {flag: 'wx'}).catch((error: unknown) => {
      throw new UserError(`Cannot write ${path}: ${messageOf(error)}. Give --save-config another path.`);
    });
    note(`Wrote ${path}. Run it with: kubectl reconcile-stress --config ${path}`);
  };
}
