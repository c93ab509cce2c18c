import {format, resolveConfig} from 'prettier';
import {expect, it} from 'vitest';
import Check from '../../../src/cli/commands/check.js';
import Stress from '../../../src/cli/commands/stress.js';
import Watch from '../../../src/cli/commands/watch.js';
import {configSchema, jsonSchema} from '../../../src/library/config/schema.js';

const keys = Object.keys(configSchema.shape);
const keyOf = (flag: string) =>
  flag === 'filename' ? 'files' : flag.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
const without = (flags: object) => Object.keys(flags).filter((flag) => !keys.includes(keyOf(flag)));

it('has a key for each flag of stress, and no key that nothing reads', () => {
  expect(without(Stress.flags).sort()).toEqual(['config', 'no-config', 'save-config', 'token']);
  const ofFlags = Object.keys(Stress.flags).map(keyOf);
  expect(keys.filter((key) => !ofFlags.includes(key))).toEqual([
    'version',
    'target',
    'targets',
    'command',
    'exec',
    'expect',
    'intent',
  ]);
});

it('leaves to the command line only what watch and check look at, and for how long', () => {
  const own = without({...Watch.flags, ...Check.flags}).filter((flag) => !(flag in Stress.flags));
  expect(own.sort().join(' ')).toBe('all-namespaces client for kind name selector since until until-converged');
});

it('is published as it is now (npx vitest run test/library/config -u writes it)', async () => {
  const filepath = `${import.meta.dirname}/../../../schemas/reconcile.schema.json`;
  const text = await format(JSON.stringify(jsonSchema()), {...(await resolveConfig(filepath)), filepath});
  await expect(text).toMatchFileSnapshot(filepath);
});
