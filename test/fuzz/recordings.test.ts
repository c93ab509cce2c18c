import {readFileSync} from 'node:fs';
import {gunzipSync} from 'node:zlib';
import fc from 'fast-check';
import {expect, it} from 'vitest';
import {runCheck} from '../../src/run/check/check.js';
import {isEntry} from '../../src/model/is-entry.js';
import {parsePath, withValue} from '../../src/model/path.js';
import {ReportFiles} from '../../src/report/files/report-files.js';
import {styleOf} from '../../src/report/style.js';
import {drawReport} from '../../src/report/terminal.js';
import {text, useFolder} from '../run/check/saved-files.js';
import {mutated, reshaped, runs, unlessRefused} from './mutations.js';

const save = useFolder();
const fixture = readFileSync(new URL('../model/fixtures/version-1.jsonl.gz', import.meta.url));
const lines = gunzipSync(fixture).toString().trimEnd().split('\n');
const entries = lines.map((line) => JSON.parse(line));

/** With its one finding allowed, the recording passes. Its reports are drawn too. */
async function checkWith(index: number, line: string) {
  const reports = await ReportFiles.open(
    ['.json', '.xml', '.md'].map((type) => save(`report${type}`)),
    {inputs: []},
  );
  const paths = [save('run.jsonl', text(lines.with(index, line)))];
  const report = await runCheck({paths, settings: {policy: {allow: ['path-dependent']}}});
  await reports.write(report);
  drawReport(report, styleOf(process.stdout));
  return report;
}

/** Each type of entry is as likely as another. */
const places = fc.oneof(
  ...[...new Set(entries.map(({type}) => type))].map((type) =>
    fc.constantFrom(...[...entries.keys()].filter((index) => entries[index].type === type)),
  ),
);

it('passes the recording as it is', async () => {
  expect((await checkWith(0, lines[0]!)).verdict).toBe('pass');
});

it.each([
  ['run', 'command', undefined],
  ['run', 'settings.quietMs', '2s'],
  ['object', 'event', 'changed'],
  ['object', 'tree', undefined],
  ['object', 'object.metadata.ownerReferences', 7],
  ['write', 'at', 1e300],
  ['write', 'rejection', 'Conflict'],
  ['check', 'trial', undefined],
  ['check', 'expected.state', 'fine'],
  ['metrics', 'rises', [null]],
  ['end', 'reason', 'killed'],
])('does not pass a %s entry whose %s is %j', async (type, path, value) => {
  const index = entries.findLastIndex((entry) => entry.type === type);
  const report = await checkWith(index, JSON.stringify(withValue(entries[index], parsePath(path)!, value)));
  expect(report.verdict).not.toBe('pass');
  expect(report.reasons.join()).toContain(`line ${index + 1}.`);
});

it('judges or refuses an entry of any shape, and passes none that it could not read', async () => {
  const damaged = places.chain((index) =>
    fc.tuple(
      fc.constant(index),
      fc.oneof(mutated(lines[index]!), {
        arbitrary: reshaped(entries[index]).map((entry) => JSON.stringify(entry)),
        weight: 3,
      }),
    ),
  );
  const property = fc.asyncProperty(damaged, async ([index, line]) => {
    const report = await unlessRefused(() => checkWith(index, line));
    const value = await Promise.resolve(line)
      .then(JSON.parse)
      .catch(() => undefined);
    if (index > 0 && value !== undefined && !isEntry(value)) expect(report?.verdict).not.toBe('pass');
  });
  await fc.assert(property, {...runs(60), endOnFailure: true});
});
