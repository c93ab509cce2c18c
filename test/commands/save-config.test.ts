import {mkdtempSync, readFileSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join, resolve} from 'node:path';
import {afterAll, expect, it} from 'vitest';
import {planSaver} from '../../src/commands/save-config.js';
import {findConfig} from '../../src/config/find.js';
import {flagValue, targetsOf} from '../../src/config/resolve.js';
import type {PlanSummary} from '../../src/stress/plan.js';

const folder = mkdtempSync(join(tmpdir(), 'save-config-'));
afterAll(() => rmSync(folder, {recursive: true}));

const vary = ['spec.size=1,3', 'spec.note="a: #b","c\nd",null'];
const plan = {
  target: 'Widget a',
  vary: [...vary.map((flag) => ({field: 'spec', values: [], flag})), {field: 'secret/a:data.key', values: []}],
  leftOut: [{field: 'spec.class', reason: 'immutable\nyes: true'}],
  scenarios: [{name: 'flip', does: 'flips'}],
} as unknown as PlanSummary;
const words = {target: ['widget/a'], files: ['config/samples'], kustomize: ['config/crd'], with: [], vary: []};
const flags = {'dry-run': true, yes: true, token: 'hunter2', sandbox: true, 'quiet-period': 1500};
const saving = {flags, targets: [words], command: ['go', 'run', 'a b'], intent: {retained: ['Secret']}};

it.each([1, 2])('writes %i targets so that they read back the same from another folder', async (count) => {
  const path = join(folder, `${count}.yaml`);
  await planSaver(path, {...saving, targets: Array.from({length: count}, () => words)})([plan, plan]);
  const file = (await findConfig(path))!;
  const read = {...words, files: [resolve('config/samples')], kustomize: [resolve('config/crd')], vary};
  expect(targetsOf(file)).toEqual(Array(count).fill(read));
  expect(flagValue(file, 'quietPeriod', false)).toBe(1500);
  expect(file.config).toMatchObject({sandbox: true, intent: saving.intent});
  expect(file.config.command).toMatch(/^cd .* exec go run 'a b'$/);
  expect([file.config.yes, file.config.dryRun]).toEqual([undefined, undefined]);
  const text = readFileSync(path, 'utf8');
  expect(text).toMatch(/# +secret\/a:data.key: its values.*\n *# +spec.class: immutable/);
  expect(text).not.toContain('hunter2');
  expect(() => planSaver(path, saving)).toThrow('never overwrites');
});

it('refuses at once what could not be saved', () => {
  expect(() => planSaver('-', {...saving, flags: {}})).toThrow('Add --dry-run');
  expect(() => planSaver('-', {...saving, targets: [{...words, files: ['-']}]})).toThrow('stdin');
  expect(() => planSaver(join(folder, 'no/a.yaml'), saving)).toThrow('folder does not exist');
});
