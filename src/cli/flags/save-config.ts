import {existsSync} from 'node:fs';
import {writeFile} from 'node:fs/promises';
import {dirname, resolve} from 'node:path';
import type {GivenForStress} from '../../library/config/merge.js';
import type {TargetWords} from '../../library/config/resolve.js';
import type {OptionTable} from '../../library/options/option.js';
import type {OutlineSummary} from '../../run/stress/outline.js';
import {messageOf, UserError} from '../../model/user-error.js';
import {note} from '../terminal/note.js';

export const saveConfigOptions = {
  saveConfig: {
    placeholder: 'FILE|-',
    summary: 'With --dry-run, write what would be run as a reconcile.yaml to edit. It never overwrites.',
  },
} as const satisfies OptionTable;

/** Refuses now what it could not save later, before a sandbox has been started for nothing. */
export function configSaver(
  path: string,
  targets: TargetWords[],
  options: GivenForStress,
): (byTarget: OutlineSummary[][]) => Promise<void> {
  const {command = [], intent, expect, exec} = options;
  const folder = path === '-' ? process.cwd() : dirname(resolve(path));
  if (!options.dryRun) throw new UserError('--save-config saves the result of a dry run. Add --dry-run.');
  if (targets.some(({files}) => files.includes('-'))) {
    throw new UserError('--save-config cannot refer to manifests on stdin. Put them in a file, and give that to -f.');
  }
  if (path !== '-' && existsSync(path)) {
    throw new UserError(`--save-config never overwrites, and ${path} exists. Remove it, or give another name.`);
  }
  if (!existsSync(folder)) throw new UserError(`Cannot write ${path}: its folder does not exist. Create it first.`);

  return async (byTarget) => {
    const [{keysFor, targetKeysFor}, {dryRunToYaml}, {quoteCiCommands}] = await Promise.all([
      import('../../library/config/from-flags.js'),
      import('../../library/config/from-dry-run.js'),
      import('../../model/printable-yaml.js'),
    ]);
    const planned = targets.flatMap((words, index) =>
      byTarget[index]
        ? {keys: targetKeysFor(words, folder), plans: byTarget[index], varyGiven: words.vary.length > 0}
        : [],
    );
    const text = dryRunToYaml({...keysFor(options, command, folder), exec, intent, expect}, planned);
    if (options.token) note('--token is not saved. Pass it again with each run.');
    if (path === '-') return void process.stdout.write(quoteCiCommands(text));
    await writeFile(path, text, {flag: 'wx'}).catch((error: unknown) => {
      throw new UserError(`Cannot write ${path}: ${messageOf(error)}. Give --save-config another path.`);
    });
    note(`Wrote ${path}. Run it with: kubectl reconcile-stress --config ${path}`);
  };
}
