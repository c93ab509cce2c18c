import {mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {afterEach, expect, it, onTestFinished, vi} from 'vitest';
import {readManifests} from '../../../src/stress/subject/manifests.js';

const map = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const json = (name: string) => ({apiVersion: 'v1', kind: 'ConfigMap', metadata: {name}});

function folderOf(files: Record<string, string | Buffer>) {
  const folder = mkdtempSync(join(tmpdir(), 'manifests-'));
  onTestFinished(() => rmSync(folder, {recursive: true}));
  for (const [name, text] of Object.entries(files)) writeFileSync(join(folder, name), text);
  return folder;
}

afterEach(() => vi.unstubAllEnvs());

it.each([
  ['empty documents and comments', `# one\n---\n---\n${map('a')}--- # two\n# none\n---\n${map('b')}...\n`],
  ['CRLF and byte-order marks', `\uFEFF${map('a')}---\n\uFEFF${map('b')}`.replaceAll('\n', '\r\n')],
  ['UTF-16', Buffer.from(`\uFEFF${map('a')}---\n${map('b')}`, 'utf16le')],
  ['a List', JSON.stringify({apiVersion: 'v1', kind: 'List', items: [json('a'), json('b')]})],
  ['a typed list', 'apiVersion: v1\nkind: ConfigMapList\nitems: [{metadata: {name: a}}, {metadata: {name: b}}]'],
])('reads %s', async (_, text) => {
  expect(await readManifests({files: [folderOf({'a.yaml': text})]})).toEqual([json('a'), json('b')]);
});

it('gives each generateName a name of its own', async () => {
  const sample = map('a-').replace('name:', 'generateName:');
  const files = [folderOf({'a.yaml': sample, 'b.yaml': sample})];
  expect(await readManifests({files})).toEqual([json('a-sample'), json('a-sample2')]);
});

const kustomized = {
  'kustomization.yaml': 'resources: [a.yaml]\nnamespace: shop\npatches:\n- path: ./more.yaml\n',
  'a.yaml': map('a'),
  'dispatcher.yaml': map('b'),
  'more.yaml': `${map('a')}data: {k: v}\n`,
  'unused_patch.yaml': map('c'),
  'ops.yaml': '- {op: add, path: /data, value: {}}',
  'reconcile.yaml': 'version: 1\nfiles: .',
};

it("passes over a kustomization and its patches, and says that -f doesn't apply them", async () => {
  const note = vi.fn();
  expect(await readManifests({files: [folderOf(kustomized)]}, note)).toEqual([json('a'), json('b')]);
  expect(note).toHaveBeenCalledExactlyOnceWith(expect.stringContaining('use -k'));
});

it('still refuses a broken sample beside a kustomization, and a kustomization given as a file', async () => {
  const folder = folderOf({...kustomized, 'b.yaml': 'kind: ConfigMap'});
  await expect(readManifests({files: [folder]})).rejects.toThrow(/b\.yaml.*apiVersion/);
  await expect(readManifests({files: [join(folder, 'kustomization.yaml')]})).rejects.toThrow('Give its folder to -k');
});

it('builds -k with kubectl, and says why where it cannot', async () => {
  const build = (files: Record<string, string>) => readManifests({files: [], kustomize: [folderOf(files)]});
  vi.stubEnv('PATH', dirname(process.env.TEST_KUBECTL!));
  expect(await build(kustomized)).toEqual([{...json('a'), metadata: {name: 'a', namespace: 'shop'}, data: {k: 'v'}}]);
  await expect(build({'kustomization.yaml': 'resources: [./gone.yaml]'})).rejects.toThrow(/failed: .*gone\.yaml/);
  await expect(build({'a.yaml': map('a')})).rejects.toThrow('has no kustomization.yaml');
  vi.stubEnv('PATH', folderOf({}));
  await expect(build(kustomized)).rejects.toThrow('-k needs kubectl');
});
