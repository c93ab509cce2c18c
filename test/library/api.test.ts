import {getEventListeners} from 'node:events';
import {join} from 'node:path';
import {setTimeout} from 'node:timers/promises';
import {expect, it} from 'vitest';
import {check, stress, watch, type Entry} from '../../src/index.js';
import {folderOf} from '../support/folder.js';

const files = join(import.meta.dirname, '../model/fixtures/version-1.jsonl.gz');

it.each([
  [check, undefined, 'check(): give it an object of options.'],
  [check, {}, 'check(): files is missing.'],
  [check, {files: []}, 'check(): files is empty.'],
  [check, {files, onEntry: 1}, 'check(): onEntry must be a function.'],
  [check, {files, signal: {}}, 'check(): signal must be an AbortSignal.'],
  [check, {files, since: '1h', until: '2h'}, 'since is later than until.'],
  [check, {files, allow: 'hot-loop', failOn: 'hot-loop'}, 'hot-loop is in both allow and failOn.'],
  [check, {files: '-'}, 'stdin, which the library never reads'],
  [watch, {targets: 'deploy/web', for: 5000}, 'watch(): for must be'],
  [watch, {targets: 'deploy/web', logs: '-'}, 'stdin, which the library never reads'],
  [stress, {timeot: '3s'}, 'stress(): unknown key "timeot". Did you mean "timeout"?'],
  [stress, {files: 'a.yaml', scenario: 'flop'}, 'unknown scenario "flop". Did you mean "flip"?'],
  [stress, {files: 'a.yaml', expect: [{rule: '1 +'}]}, 'stress(): expect[0].rule is not valid CEL'],
  [stress, {files: 'a.yaml', kubernetesVersion: 1.3}, 'kubernetesVersion must be text, not a number'],
  [stress, {files: 'a.yaml', assets: 'bin'}, 'assets is for the sandbox. Add sandbox'],
  [stress, {files: 'a.yaml', stop: 'x'}, 'stress(): stop and start go together.'],
  [stress, {}, 'stress(): say what to stress'],
])('refuses bad options, case %#', async (command, options, message) => {
  await expect((command as (options: unknown) => Promise<unknown>)(options)).rejects.toMatchObject({
    name: 'UserError',
    message: expect.stringContaining(message),
  });
});

it('takes options from a file that is named, and lets its own win', async () => {
  const config = join(folderOf({'r.yaml': 'version: 1\nallow: path-dependent\ndryRun: true'}), 'r.yaml');
  expect((await check({files})).verdict).toBe('fail');
  expect((await check({files, config})).verdict).toBe('pass');
  expect((await check({files, config, allow: 'hot-loop'})).verdict).toBe('fail');
  await expect(stress({config})).rejects.toThrow('sets dryRun');
});

it('gives callbacks copies, so that they cannot change the verdict', async () => {
  const types: string[] = [];
  const onEntry = (entry: Entry) => {
    types.push(entry.type);
    if (entry.type === 'object') entry.object.metadata.name = 'changed';
  };
  expect(await check({files, onEntry})).toEqual(await check({files}));
  expect([types[0], types.at(-1)]).toEqual(['run', 'end']);
});

it("rejects with a callback's error, or with the reason of an early abort, and leaves the signal alone", async () => {
  const [error, {signal}] = [new Error('mine'), new AbortController()];
  const onEntry = () => {
    throw error;
  };
  await expect(check({files, signal, onEntry})).rejects.toBe(error);
  expect(getEventListeners(signal, 'abort')).toEqual([]);
  await expect(check({files, signal: AbortSignal.abort(error)})).rejects.toBe(error);
});

it('rejects with what a callback rejects with, however late', async () => {
  const onEntry = async ({type}: Entry) => {
    if (type === 'end') throw await setTimeout(200, new Error('late'));
  };
  await expect(check({files, onEntry})).rejects.toThrow('late');
});

it("reads a plan that names a Secret as it is, and takes values for a chart in the config's file", async () => {
  const folder = folderOf({'reconcile.yaml': 'version: 1\nhelm: missing-chart\n', 'ci.yaml': 'a: 1\n'});
  const plan = JSON.stringify({version: 1, steps: [{create: {'secret/login:data.a': 'YQ=='}}, {wiat: 'settled'}]});
  await expect(stress({target: 'deploy/web', sandbox: true, plan})).rejects.toThrow('--plan:1: unknown key "wiat"');
  const config = join(folder, 'reconcile.yaml');
  await expect(stress({config, sandbox: true, values: join(folder, 'ci.yaml')})).rejects.toThrow(
    /missing-chart|helm.* PATH/,
  );
});
