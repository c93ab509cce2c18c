import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {gunzipSync} from 'node:zlib';
import {Ajv} from 'ajv';
import {beforeAll, describe, expect, it} from 'vitest';
import type {Report} from '../../src/model/report.js';
import {withReport} from '../run/stress/run-stress.js';
import {kubectl} from '../support/control-plane.js';
import {folderOf} from '../support/folder.js';
import {CONFIGS, readJson, RECORDING} from './fixtures.js';

const oldReport: Report = readJson('fixtures/report.json');

function violations(report: Report, schemaFile: string) {
  const validate = new Ajv({allErrors: true}).compile(readJson(schemaFile));
  return validate(report) ? [] : validate.errors;
}

/** Every key at every depth, as in `.findings[].object.kind`. */
function keysOf(value: unknown, path = ''): string[] {
  if (Array.isArray(value)) return value.flatMap((item) => keysOf(item, `${path}[]`));
  if (typeof value !== 'object' || value === null) return [];
  // A declaration is advice, and which of the intent keys it suggests may change.
  if (path.endsWith('.declaration')) return [];
  return Object.entries(value).flatMap(([key, inner]) => [`${path}.${key}`, ...keysOf(inner, `${path}.${key}`)]);
}

describe('a recording of the first release', () => {
  let checked: ReturnType<typeof withReport>;
  beforeAll(async () => {
    checked = withReport(await kubectl(['reconcile-check', RECORDING, '-ojson']));
  });

  it('is read to its last entry, with none dropped', async () => {
    const copy = join(folderOf({}), 'copy.jsonl');
    const typesIn = (text: string) =>
      text
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line).type);
    expect(await kubectl(['reconcile-check', RECORDING, '--record', copy])).toMatchObject({code: 1});
    expect(typesIn(readFileSync(copy, 'utf8'))).toEqual(typesIn(gunzipSync(readFileSync(RECORDING)).toString()));
  });

  it('gives the same verdict and findings, though their wording may differ', () => {
    const factsOf = ({verdict, reasons, counts, scenarios, findings, episodes}: Report) => ({
      verdict,
      reasons,
      counts,
      scenarios,
      findings: findings.map(({rule, severity, object, path, actual, evidence, scenarios, reproduced}) => {
        return {rule, severity, object, path, actual, evidence, scenarios, reproduced};
      }),
      episodes: episodes.map(({object, reason, count, cause, outcome}) => ({object, reason, count, cause, outcome})),
    });
    expect(factsOf(checked.report)).toMatchObject(factsOf(oldReport));
    expect(checked.code).toBe(1);
  });

  it("gives a report that is valid under that release's schema, and has every key that it had", () => {
    expect(violations(checked.report, 'fixtures/report.schema.json')).toEqual([]);
    const keys = new Set(keysOf(checked.report));
    expect(keysOf(oldReport).filter((key) => !keys.has(key))).toEqual([]);
  });
});

it("a report of the first release is valid under today's schema", () => {
  expect(violations(oldReport, '../../schemas/report.schema.json')).toEqual([]);
});

describe('a reconcile.yaml of the first release', () => {
  const folderWith = (name: keyof typeof CONFIGS) => folderOf({'reconcile.yaml': readFileSync(CONFIGS[name])});

  it.each([
    ['version-1.yaml', 'crd.yaml'],
    ['other-keys.yaml', 'overlay'],
  ] as const)('%s takes stress as far as reading %s, which is missing', async (name, manifests) => {
    const {code, stderr} = await kubectl(['reconcile-stress', '--config', 'reconcile.yaml'], {cwd: folderWith(name)});
    expect(stderr).toMatch(new RegExp(`^error: (?!reconcile\\.yaml).*\\b${manifests}\\b`));
    expect(code).toBe(2);
  });

  it('is applied by check', async () => {
    const cwd = folderWith('other-keys.yaml');
    const {report} = withReport(await kubectl(['reconcile-check', RECORDING, '-ojson'], {cwd}));
    expect(report.findings.map(({rule}) => rule).sort()).toEqual(['max-conflicts', 'path-dependent']);
  });
});
