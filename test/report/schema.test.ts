import {format, resolveConfig} from 'prettier';
import {expect, it} from 'vitest';
import {reportJsonSchema} from '../../src/report/schema.js';
import {report} from './blank-report.js';
import {expectValid} from './files/read-back.js';

it('is published as it is now (npx vitest run test/report/schema -u writes it)', async () => {
  const filepath = `${import.meta.dirname}/../../schemas/report.schema.json`;
  const text = await format(JSON.stringify(reportJsonSchema()), {...(await resolveConfig(filepath)), filepath});
  await expect(text).toMatchFileSnapshot(filepath);
});

it.each([{verdict: 'ok'}, {findings: [{rule: 'hot-loop'}]}, {counts: undefined}, {extra: 1}])('rejects %j', (wrong) => {
  expectValid(report());
  expect(() => expectValid({...report(), ...wrong})).toThrow();
});
