import fc from 'fast-check';
import {expect, it} from 'vitest';
import {runCheck} from '../../src/run/check/check.js';
import {writeOfEvent} from '../../src/sources/audit/native.js';
import {parseMetadataEvent} from '../../src/sources/audit/metadata-event.js';
import {EXPORTS} from '../run/check/cloud-exports.js';
import {linesOf, samplePath, text, useFolder} from '../run/check/saved-files.js';
import {mutated, reshaped, runs, unlessRefused} from './mutations.js';

const save = useFolder();
const lines = linesOf(samplePath('causes'));
const events = lines.map((line) => JSON.parse(line));

async function expectJudgedOrRefused(content: string) {
  const report = await unlessRefused(() => runCheck({paths: [save('audit', content)]}));
  expect(report?.reasons.join() ?? '').not.toContain('crashed');
}

it('reads an event the quick way only if JSON.parse would give the same write', () => {
  const plain = linesOf(samplePath('quota')).filter((line) => parseMetadataEvent(line));
  expect(plain.length).toBeGreaterThan(10);
  const property = fc.property(mutated(...plain), (line) => {
    const quick = parseMetadataEvent(line);
    if (quick) expect(writeOfEvent(quick)).toEqual(writeOfEvent(JSON.parse(line)));
  });
  fc.assert(property, runs(3000));
});

it('judges a log in which an event has the wrong shape', async () => {
  const odd = fc.constantFrom(...events).chain((event) => reshaped(event));
  const property = fc.asyncProperty(odd, async (event) => {
    const {counts, reasons} = await runCheck({paths: [save('audit', text([JSON.stringify(event), ...lines]))]});
    expect(reasons.join()).not.toContain('crashed');
    // Of the sample's five 409s, the damaged copy may replace the one with its auditID.
    expect(counts.conflicts! + counts.alreadyExists!).toBeGreaterThanOrEqual(4);
  });
  await fc.assert(property, runs(300));
});

it.each(Object.entries({native: () => text(lines), ...EXPORTS}))('judges or refuses damaged %s', async (_, reshape) => {
  await fc.assert(fc.asyncProperty(mutated(String(reshape(events))), expectJudgedOrRefused), runs(30));
});
