import {expect, it} from 'vitest';
import {objectsOfRun} from '../../src/cleanup/run-objects.js';
import {RUN_LABEL} from '../../src/cleanup/run-labels.js';
import {TOOL} from '../../src/model/tool.js';

const [EARLIER, LATER] = ['2026-01-01T00:00:00Z', '2026-01-02T00:00:00Z'];

function item(name: string, {run = '', owners = [] as string[], at = LATER, namespaced = true}): any {
  const fieldsV1 = {'f:metadata': {'f:labels': {[`f:${RUN_LABEL}`]: {}}}};
  const metadata = {
    name,
    uid: name,
    creationTimestamp: at,
    labels: {[RUN_LABEL]: run},
    managedFields: [{manager: run ? TOOL : 'controller', fieldsV1}],
    ownerReferences: owners.map((uid) => ({uid})),
  };
  return {type: {resource: 'things', namespaced}, object: {metadata}};
}

it("tells a run's output from the older objects that it would take with it", () => {
  const {output, adopted} = objectsOfRun('bbbbb', [
    item('a-bbbbb000', {run: 'bbbbb'}),
    item('a-ccccc000', {run: 'ccccc'}),
    item('tenant', {run: 'bbbbb', namespaced: false}),
    item('child', {owners: ['a-bbbbb000']}),
    item('shared child', {owners: ['a-bbbbb000', 'other']}),
    item("tenant's child", {owners: ['tenant']}),
    item('by two runs', {owners: ['a-bbbbb000', 'a-ccccc000'], at: EARLIER}),
    item('by the tenant', {owners: ['tenant'], at: EARLIER}),
    item('by another', {owners: ['other'], at: EARLIER}),
  ]);
  const names = [output, adopted].map((items) => items.map(({object}) => object.metadata.name));
  expect(names).toEqual([['child'], ['by two runs', 'by the tenant']]);
});
