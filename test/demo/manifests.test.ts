import {readFileSync} from 'node:fs';
import {expect, test} from 'vitest';
import {parse} from 'yaml';
import {sampleWidget, widgetCrd} from '../../src/demo/manifests.js';
import {manifest} from '../support/controllers.js';

test.each([
  ['crd.yaml', widgetCrd],
  ['sample.yaml', sampleWidget],
])('%s is what the demo installs', (file, object) => {
  expect(parse(readFileSync(manifest(file), 'utf8'))).toEqual(object);
});
