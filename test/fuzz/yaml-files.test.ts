import {readFileSync} from 'node:fs';
import fc from 'fast-check';
import {expect, it} from 'vitest';
import {parse} from 'yaml';
import {parseConfig} from '../../src/library/config/parse.js';
import {commandOf, targetsOf} from '../../src/library/config/resolve.js';
import {configToYaml} from '../../src/library/config/write.js';
import {discoveryOf} from '../../src/kube/discovery.js';
import {YamlRecords} from '../../src/sources/files/yaml-records.js';
import {CRD_TYPE, isCrd} from '../../src/kube/crd.js';
import {servedBy} from '../../src/run/stress/subject/definitions.js';
import {parseManifests} from '../../src/run/stress/subject/manifests.js';
import {chooseSubjects} from '../../src/run/stress/subject/choose-subjects.js';
import {mutated, reshaped, runs, unlessRefused} from './mutations.js';

const damaged = (text: string, value: unknown) =>
  fc.oneof(
    mutated(text),
    reshaped(value).map((each) => JSON.stringify(each)),
  );

const MANIFESTS = `apiVersion: v1
kind: List
items:
  - apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.example.com}
    spec:
      group: example.com
      names: {kind: Widget, plural: widgets, shortNames: [w]}
      versions: [{name: v1, served: true}]
  - apiVersion: example.com/v1
    kind: Widget
    metadata:
      name: a
      uid: b
      labels: &labels {app: shop}
      annotations: {<<: *labels, note: "é"}
      ownerReferences: [{uid: c}]
    spec:
      text: |
        two
        lines
`;

it('finds the target in damaged manifests, or refuses them', async () => {
  const choose = async (text: string) => {
    const manifests = await parseManifests(text, 'a.yaml');
    const known = discoveryOf({served: manifests.filter(isCrd).flatMap(servedBy), broken: []});
    const discovery = {...known, typeOf: (object: any) => (isCrd(object) ? CRD_TYPE : known.typeOf(object))};
    const origin = () => Promise.reject(new Error());
    return (await chooseSubjects({manifests, discovery, target: ['w'], with: [], origin}))[0]!;
  };
  expect((await choose(MANIFESTS)).target.object.metadata.name).toBe('a');
  const property = fc.asyncProperty(damaged(MANIFESTS, parse(MANIFESTS, {merge: true})), async (text) => {
    const subject = await unlessRefused(() => choose(text));
    if (subject) expect(subject.target.object.metadata.name).toBeTypeOf('string');
  });
  await fc.assert(property, runs(700));
});

it('reads a damaged reconcile.yaml as one that it can use and write again, or refuses it', async () => {
  const sample = readFileSync(new URL('../library/config/fixtures/version-1.yaml', import.meta.url), 'utf8');
  const read = (text: string) => parseConfig(Buffer.from(text), 'r.yaml');
  const property = fc.asyncProperty(damaged(sample, read(sample)), async (text) => {
    const config = await unlessRefused(() => read(text));
    if (!config) return;
    const [file, again] = [config, read(configToYaml(config))].map((config) => ({path: 'r.yaml', named: true, config}));
    expect([targetsOf(again!), commandOf(again!)]).toEqual([targetsOf(file!), commandOf(file!)]);
  });
  await fc.assert(property, runs(400));
});

it('picks up again after a damaged record of a YAML export', () => {
  const sample = 'insertId: a\nprotoPayload: &p\n  status: {code: 10}\nagain: *p\n---\n- a: [1]\n';
  const property = fc.property(mutated(sample), (text) => {
    const found: unknown[] = [];
    const records = new YamlRecords({record: (value) => found.push(value), unparsed: () => {}});
    `${text}\n---\nlast: 1`.split('\n').forEach((line, index) => records.write(line, index + 1));
    records.end();
    expect(JSON.stringify(found)).toMatch(/\{"last":1\}\]$/);
  });
  fc.assert(property, runs(500));
});
