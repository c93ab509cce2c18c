import {dirname, join} from 'node:path';
import {afterEach, expect, it, vi} from 'vitest';
import {withValue} from '../../../../src/model/path.js';
import {asNew} from '../../../../src/run/stress/subject/as-new.js';
import {readManifests} from '../../../../src/run/stress/subject/manifests.js';
import {located, originOf} from '../../../../src/run/stress/subject/origin.js';
import {savedByPowerShell} from '../../../support/encodings.js';
import {folderOf} from '../../../support/folder.js';

const map = (name: string) => `apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: ${name}\n`;
const json = (name: string) => ({apiVersion: 'v1', kind: 'ConfigMap', metadata: {name}});

afterEach(() => vi.unstubAllEnvs());

it.each([
  ['empty documents and comments', `# one\n---\n---\n${map('a')}--- # two\n# none\n---\n${map('b')}...\n`],
  ['CRLF and byte-order marks', `\uFEFF${map('a')}---\n\uFEFF${map('b')}`.replaceAll('\n', '\r\n')],
  ['UTF-16', Buffer.from(`\uFEFF${map('a')}---\n${map('b')}`, 'utf16le')],
  ['CR', `${map('a')}---\n${map('b')}`.replaceAll('\n', '\r')],
  ['a List', JSON.stringify({apiVersion: 'v1', kind: 'List', items: [json('a'), json('b')]})],
  ['a typed list', 'apiVersion: v1\nkind: ConfigMapList\nitems: [{metadata: {name: a}}, {metadata: {name: b}}]'],
])('reads %s', async (_, text) => {
  expect(await readManifests({files: [folderOf({'a.yaml': text})]})).toMatchObject([json('a'), json('b')]);
});

it('gives each generateName a name of its own', async () => {
  const sample = map('a-').replace('name:', 'generateName:');
  const files = [folderOf({'a.yaml': sample, 'b.yaml': sample})];
  expect(await readManifests({files})).toMatchObject([json('a-sample'), json('a-sample2')]);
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
  const note = vi.fn<(text: string) => void>();
  expect(await readManifests({files: [folderOf(kustomized)]}, {note})).toMatchObject([json('a'), json('b')]);
  const said = [/use -k/, /more\.yaml is a patch/, /ops\.yaml:1: /, /unused_patch\.yaml is a patch/];
  expect(note.mock.calls.flat()).toEqual(said.map((pattern) => expect.stringMatching(pattern)));
});

it('refuses a broken file that the kustomization lists, and a kustomization given as a file', async () => {
  const folder = folderOf({...kustomized, 'a.yaml': 'kind: ConfigMap'});
  await expect(readManifests({files: [folder]})).rejects.toThrow(/a\.yaml:1: .*apiVersion/);
  await expect(readManifests({files: [join(folder, 'kustomization.yaml')]})).rejects.toThrow('Give its folder to -k');
});

it.each([
  ['broken YAML', `${map('b')}data: "k`, /stray\.yaml is not valid YAML: .* at line 5/],
  ['a template', map('{{ .Values.name }}'), /stray\.yaml:4: .*render it first/],
  ['an object with no kind', `${map('b')}---\n# next\napiVersion: v1`, /stray\.yaml:7: .*Give it a kind/],
  [
    'an item with no name',
    'apiVersion: v1\nkind: SecretList\nitems:\n- metadata: {name: b}\n- {}',
    /stray\.yaml:5: the Secret has no name/,
  ],
  ['JSON with no kind', `${JSON.stringify(json('b'))}\n\n{"apiVersion":\n"v1"}`, /stray\.yaml:3: .*Give it a kind/],
  ['prose', '# Samples\nApply these in order.', /stray\.yaml:2: it is not a Kubernetes object/],
  ['a JSON patch', '- {op: remove, path: /data}', /stray\.yaml:1: it is not a Kubernetes object/],
])('passes over %s in a folder, and refuses it when it is named or alone', async (_, text, message) => {
  const [folder, passedOver] = [folderOf({'a.yaml': map('a'), 'stray.yaml': text}), vi.fn()];
  expect(await readManifests({files: [folder]}, {passedOver})).toMatchObject([json('a')]);
  expect(passedOver).toHaveBeenCalledExactlyOnceWith(expect.stringMatching(message));
  await expect(readManifests({files: [join(folder, 'stray.yaml')]})).rejects.toThrow(message);
  await expect(readManifests({files: [folderOf({'stray.yaml': text})]})).rejects.toThrow(message);
});

it('refuses a file in a folder that is beyond a limit', async () => {
  const files = [folderOf({'a.yaml': map('a'), 'deep.yaml': `${map('b')}data: ${'['.repeat(300)}`})];
  await expect(readManifests({files})).rejects.toThrow(/deep\.yaml is nested more than 256 levels deep at line 5/);
});

it('tells a patch from a sample with that word in its name, and passes over a placeholder', async () => {
  const files = {
    'a.yaml': map('a'),
    'a_patch.yaml': `${map('a')}data: {}`,
    'b.yaml': map('${NAME}'),
    'os_patch.yaml': map('c'),
  };
  const passedOver = vi.fn();
  expect(await readManifests({files: [folderOf(files)]}, {passedOver})).toMatchObject([json('a'), json('c')]);
  expect(passedOver.mock.calls.flat().join()).toMatch(/a_patch\.yaml:1: it is a patch.*b\.yaml:1: .*placeholder/);
});

it('refuses a broken sample if no other is left, since its input would become the target', async () => {
  const widget = 'apiVersion: example.com/v1\nkind: Widget\n';
  const files = {'input.yaml': map('a'), 'widget.yaml': widget};
  await expect(readManifests({files: [folderOf(files)]})).rejects.toThrow(/widget\.yaml:1: the Widget has no name/);
  const other = {'other.yaml': `${widget}metadata: {name: b}`};
  expect(await readManifests({files: [folderOf({...files, ...other})]})).toHaveLength(2);
});

it('knows where an object was written, even after it is copied, and keeps that out of its JSON', async () => {
  const folder = folderOf({'a.yaml': `${map('a')}---\n# b\n${map('b')}`});
  const file = join(folder, 'a.yaml');
  const [, inFolder, , named] = await readManifests({files: [folder, file]});
  expect(originOf(inFolder!)).toEqual({via: 'folder', given: folder, file, line: 7});
  expect(originOf(named!)).toEqual({via: 'file', given: file, file, line: 7});
  expect(located(withValue(asNew(named!), ['data', 'k'], 'v'), 'wrong')).toBe(`${file}:7: wrong`);
  expect(JSON.stringify(named)).toBe(JSON.stringify(json('b')));
});

it('traces what -k builds to its source, through a base and a prefix', async () => {
  vi.stubEnv('PATH', dirname(process.env.TEST_KUBECTL!));
  const folder = folderOf({
    'base/kustomization.yaml': 'resources: [maps.yaml, wide.yaml]',
    'base/maps.yaml': `${map('web')}---\n${map('web-extra')}`,
    'base/wide.yaml': savedByPowerShell(`# UTF-16\n${map('wide')}`),
    'top/kustomization.yaml': 'resources: [../base]\nnamePrefix: x-\nconfigMapGenerator: [{name: z, literals: [k=v]}]',
  });
  const objects = await readManifests({files: [], kustomize: [join(folder, 'top')]});
  expect(objects.map((object) => located(object, object.metadata.name).replace(folder, ''))).toEqual([
    '/base/maps.yaml:1: x-web',
    '/base/maps.yaml:6: x-web-extra',
    '/base/wide.yaml:2: x-wide',
    expect.stringMatching(/^\/top\/kustomization\.yaml: x-z-/),
  ]);
  expect(objects.map(({metadata}) => metadata.annotations)).toEqual(Array(4).fill(undefined));
});

it('builds -k with kubectl, and says why where it cannot', async () => {
  const build = (files: Record<string, string>) => readManifests({files: [], kustomize: [folderOf(files)]});
  vi.stubEnv('PATH', dirname(process.env.TEST_KUBECTL!));
  expect(await build(kustomized)).toMatchObject([
    {...json('a'), metadata: {name: 'a', namespace: 'shop'}, data: {k: 'v'}},
  ]);
  await expect(build({'kustomization.yaml': 'resources: [./gone.yaml]'})).rejects.toThrow(/failed: .*gone\.yaml/);
  await expect(build({'kustomization.yaml': 'bases: [./gone]'})).rejects.toThrow(/failed: (?!.*deprecated).*gone/);
  await expect(build({'a.yaml': map('a')})).rejects.toThrow('has no kustomization.yaml');
  vi.stubEnv('PATH', folderOf({}));
  await expect(build(kustomized)).rejects.toThrow('-k needs kubectl');
});
