import {readFileSync} from 'node:fs';
import {Ajv} from 'ajv';
import {SaxesParser} from 'saxes';
import {expect} from 'vitest';
import type {Report} from '../../../src/model/report.js';
import {reportJsonSchema} from '../../../src/report/schema.js';

const ajv = new Ajv({allErrors: true});
const validate = ajv.compile(reportJsonSchema('closed'));

/** Also fails on a key that the schema doesn't name. */
export function expectValid(report: unknown) {
  validate(JSON.parse(JSON.stringify(report)));
  expect(validate.errors).toBeNull();
}

export function readJson(path: string) {
  const report = JSON.parse(readFileSync(path, 'utf8')) as Report;
  expectValid(report);
  return report;
}

/** Throws unless the XML is well formed and its totals are right. */
export function parseJunit(xml: string) {
  const cases: Record<string, {outcome: string; message?: string; text: string}> = {};
  let current: (typeof cases)[string] | undefined;
  let totals: Record<string, string> = {};
  const parser = new SaxesParser();
  parser.on('opentag', ({name, attributes}) => {
    if (name === 'testsuite') totals = attributes;
    else if (name === 'testcase') current = cases[attributes.name!] = {outcome: 'passed', text: ''};
    else if (current && name !== 'system-out') Object.assign(current, {outcome: name, message: attributes.message});
  });
  parser.on('closetag', ({name}) => void (name === 'testcase' && (current = undefined)));
  parser.on('text', (text) => void (current && (current.text += text)));
  parser.write(xml).close();
  const outcomes = Object.fromEntries(Object.entries(cases).map(([name, {outcome}]) => [name, outcome]));
  const all = Object.values(outcomes);
  const count = (outcome: string) => String(all.filter((each) => each === outcome).length);
  expect(totals).toMatchObject({
    tests: String(all.length),
    failures: count('failure'),
    errors: count('error'),
    skipped: count('skipped'),
  });
  return {cases, outcomes};
}

export const readJunit = (path: string) => parseJunit(readFileSync(path, 'utf8'));
