import {readFileSync} from 'node:fs';
import {dirname} from 'node:path';
import {gzipSync} from 'node:zlib';
import fc from 'fast-check';
import {beforeAll, expect, it} from 'vitest';
import {runCheck} from '../../src/run/check/check.js';
import {useFolder} from '../run/check/saved-files.js';
import {runs, unlessRefused} from '../fuzz/mutations.js';
import {fixture, withReport} from '../run/stress/run-stress.js';
import {kubectl, useControlPlane} from '../support/control-plane.js';
import {startWatch} from '../run/watch/start-watch.js';

const save = useFolder();
const plane = useControlPlane();
const check = async (path: string) => withReport(await kubectl(['reconcile-check', path, '-ojson']));
let whole: Buffer;

beforeAll(async () => {
  const path = save('whole.jsonl');
  await plane.kubectl(['apply', '-f', fixture('deployment')]);
  const watch = await startWatch(plane, ['deploy', '--record', path]);
  await plane.kubectl(['annotate', 'deploy', '--all', 'note=☃']);
  await watch.waitFor(/☃[^]*"type":"converged"/);
  expect((await watch.interrupt()).code).toBe(0);
  whole = readFileSync(path);
});

it('passes when it is whole, even without its last line break', async () => {
  expect((await check(save('trimmed.jsonl', whole.subarray(0, -1)))).code).toBe(0);
});

const CUTS: Record<string, () => number> = {
  'inside the header': () => 20,
  'after the header': () => whole.indexOf('\n') + 1,
  'inside the first entry': () => whole.indexOf('"subject"'),
  'inside a character': () => whole.indexOf('☃') + 1,
  'at the end of a line': () => whole.lastIndexOf('\n', -2) + 1,
  'before the last brace': () => whole.length - 2,
};

it.concurrent.each(Object.entries(CUTS))('says that it was cut %s, even beside a whole one', async (name, cut) => {
  expect(cut()).toBeGreaterThan(0);
  const path = save(`${name}/cut.jsonl`, whole.subarray(0, cut()));
  save(`${name}/other.jsonl`, whole.toString().replace('"subject":"deploy"', '"subject":"deployments"'));
  for (const {code, report} of [await check(path), await check(dirname(path))]) {
    expect([...report.reasons, ...report.limits].join()).toContain('cut.jsonl was cut off');
    expect(code).toBe(3);
  }
});

it('judges what came before the cut', async () => {
  const {report} = await check(save('late.jsonl', whole.subarray(0, -10)));
  expect(report.counts.changes).toBeGreaterThan(0);
  expect(report.objects).toContainEqual(expect.objectContaining({role: 'target'}));
});

it('says that a gzipped one was cut, even if only its checksum is missing', async () => {
  const {code, report} = await check(save('cut.jsonl.gz', gzipSync(whole).subarray(0, -4)));
  expect([code, report.reasons.join()]).toEqual([3, expect.stringContaining('damaged gzip file')]);
});

it.each(['plain', 'gzipped'])('neither passes nor fails wherever it is cut, %s', async (form) => {
  const bytes = form === 'plain' ? whole.subarray(0, -1) : gzipSync(whole);
  const property = fc.asyncProperty(fc.nat(bytes.length - 1), async (length) => {
    const report = await unlessRefused(() => runCheck({paths: [save(form, bytes.subarray(0, length))]}));
    expect(report?.verdict ?? 'inconclusive').toBe('inconclusive');
  });
  await fc.assert(property, runs(100));
});
