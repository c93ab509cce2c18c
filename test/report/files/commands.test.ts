import {mkdirSync, readdirSync, readFileSync, symlinkSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {describe, expect, it} from 'vitest';
import {ReportFiles} from '../../../src/report/files/report-files.js';
import {samplePath, useFolder} from '../../run/check/saved-files.js';
import {kubectl, useControlPlane} from '../../support/control-plane.js';
import {installWidgets, manifest} from '../../support/controllers.js';
import {readJson, readJunit} from './read-back.js';

const save = useFolder();
const audit = readFileSync(samplePath('causes'), 'utf8');

/** Files that an earlier run left. */
function reportsIn(folder: string) {
  const [json, xml, md] = ['json', 'xml', 'md'].map((type) => save(`${folder}/r.${type}`, 'old'));
  return {json: json!, xml: xml!, md: md!, flags: [json!, xml!, md!].flatMap((path) => ['--report', path])};
}

it('writes every report of a check that fails, and nothing else', async () => {
  const {json, xml, md, flags} = reportsIn('check');
  const {code, stdout} = await kubectl(['reconcile-check', ...flags, '-', '--max-conflicts=1', '-ojson'], {
    input: audit,
  });
  expect(code).toBe(1);
  expect(readJson(json)).toEqual(JSON.parse(stdout));
  expect(readJunit(xml).outcomes).toMatchObject({
    'max-conflicts': 'failure',
    'write-stuck': 'passed',
    'not-converged': 'skipped',
  });
  expect(readFileSync(md, 'utf8')).toMatch(/^## . FAIL/);
  expect(readdirSync(dirname(json))).toEqual(['r.json', 'r.md', 'r.xml']);
});

it('replaces old reports when it cannot run', async () => {
  const {json, xml, flags} = reportsIn('broken');
  expect((await kubectl(['reconcile-stress', 'deploy/web', ...flags])).code).toBe(2);
  expect(readJson(json)).toMatchObject({verdict: 'inconclusive', reasons: [expect.stringMatching(/kubeconfig/i)]});
  expect(readJunit(xml).outcomes).toEqual({run: 'error'});
});

describe('refuses', () => {
  const input = save('refused/audit.json', audit);
  const at = (name: string) => join(dirname(input), name);
  symlinkSync(input, at('link.json'));
  mkdirSync(at('folder.xml'));

  it.each([
    ['r.txt', {}, /Use one of \.json, \.xml, \.md, \.html/],
    ['missing/r.xml', {}, /its folder does not exist/],
    ['audit.json/r.xml', {}, /its folder is a file/],
    ['folder.xml', {}, /is a folder/],
    ['link.json', {inputs: [input]}, /would overwrite .*audit\.json, an input/],
    ['run.json', {record: at('run.json')}, /also the --record file/],
    ['r.xml', {folders: {paths: [dirname(input)]}}, /whose files are inputs/],
  ])('%s', async (name, others, message) => {
    await expect(ReportFiles.open([at(name)], {inputs: [], ...others})).rejects.toThrow(message);
  });

  it.each(['reconcile-check', 'reconcile-watch deploy --audit-log', 'reconcile-stress -f'])(
    'an input of %s before the run',
    async (line) => {
      const {code, stderr} = await kubectl([...line.split(' '), input, '--report', input]);
      expect({code, stderr}).toEqual({code: 2, stderr: expect.stringContaining('would overwrite')});
      expect(readFileSync(input, 'utf8')).toBe(audit);
    },
  );
});

describe('with no controller', () => {
  const plane = useControlPlane({controllers: 'none', prepare: installWidgets});

  it('writes the reports of a watch on Ctrl-C', async () => {
    const {json, xml, flags} = reportsIn('watch');
    await plane.kubectl(['apply', '-f', manifest('sample.yaml')]);
    const watch = plane.spawnKubectl(['reconcile-watch', 'widget/sample', ...flags]);
    await watch.waitFor(/Watching/);
    watch.signal('SIGINT');
    expect((await watch.done).code).toBe(3);
    expect(readJson(json)).toMatchObject({command: 'watch', objects: [{object: {name: 'sample'}}]});
    expect(new Set(Object.values(readJunit(xml).outcomes))).toEqual(new Set(['error']));
  });

  it('writes the reports of a stress that its reconcile.yaml names', async () => {
    const {json, xml} = reportsIn('stress');
    const config = save('stress/reconcile.yaml', 'version: 1\nreport: [r.json, r.xml]\n');
    const flags = '--same-namespace --yes --scenario flip --vary spec.size=1,2 --timeout 1s --quiet-period 200ms';
    const args = ['reconcile-stress', '-f', manifest('sample.yaml'), '--config', config, ...flags.split(' ')];
    const {code, stderr} = await plane.kubectl(args);
    expect(code, stderr).toBe(3);
    expect(readJson(json)).toMatchObject({command: 'stress', verdict: 'inconclusive', seed: expect.any(Number)});
    expect(readJunit(xml).outcomes.run).toBe('error');
  });
});
