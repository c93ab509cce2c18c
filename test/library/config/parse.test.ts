import {readFileSync} from 'node:fs';
import fc from 'fast-check';
import {expect, it} from 'vitest';
import {parseConfig} from '../../../src/library/config/parse.js';
import {commandOf, targetsOf, valuesIn} from '../../../src/library/config/resolve.js';
import {configSchema} from '../../../src/library/config/schema.js';
import {configToYaml} from '../../../src/library/config/write.js';
import {stressOptions} from '../../../src/library/options/declarations.js';
import {UserError} from '../../../src/model/user-error.js';

const text = readFileSync(new URL('fixtures/version-1.yaml', import.meta.url), 'utf8');
const parse = (yaml: string | Buffer) => parseConfig(Buffer.from(yaml), 'r.yaml');

it('reads version 1, with paths relative to the file', () => {
  const file = {path: 'e2e/r.yaml', named: true, config: parse(text)};
  expect(targetsOf(file)).toEqual([
    {
      target: [],
      files: ['e2e/crd.yaml', 'e2e/sample.yaml'],
      kustomize: [],
      helm: [],
      values: [],
      with: [],
      vary: ['spec.size=1,3'],
    },
    {
      target: ['deploy/web'],
      files: ['e2e/crd.yaml'],
      kustomize: [],
      helm: [],
      values: [],
      with: ['secret/login'],
      vary: ['secret/login:metadata.labels["a.b/c"]="x,y","1",null'],
    },
  ]);
  expect(valuesIn(stressOptions, file.config, file.path)).toMatchObject({
    kubernetesVersion: '1.30',
    auditLog: ['e2e/logs/audit.log'],
    logs: ['deploy/operator', 'e2e/operator.log'],
  });
  const plans = {plan: ['plans', '{steps: []}'], savePlans: 'found'};
  expect(valuesIn(stressOptions, plans, file.path)).toEqual({
    plan: ['e2e/plans', '{steps: []}'],
    savePlans: 'e2e/found',
  });
  expect(commandOf(file).join(' ')).toMatch(/cd '.*e2e'.* go run \.\/cmd$/);
  expect(commandOf({...file, path: 'r.yaml'})).toEqual(['go', 'run', './cmd']);
  expect(file.config.intent?.creationOnly).toEqual([{path: 'spec.storage'}]);
});

it('reads what Windows saves, and what it wrote itself', () => {
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}`;
  const wide = () => Buffer.from(windows, 'utf16le');
  for (const form of [windows, wide(), wide().swap16(), configToYaml(parse(text))])
    expect(parse(form)).toEqual(parse(text));
});

it.each([
  ['timeot: 3s', ':2: unknown key "timeot". Did you mean "timeout"?'],
  ['fail-on: hot-loop', 'Did you mean "failOn"?'],
  ['targets:\n  - target: a/b\n    fils: x', ':4: unknown key "fils" in targets[0]. Did you mean "files"?'],
  ['x-a: &a\n  fils: x\ntargets:\n  - <<: *a', ':3: unknown key "fils"'],
  ['vary:\n  - path: a\n    value: [1]', ':4: unknown key "value" in vary[0]. Did you mean "values"?'],
  ['ignore: []', 'belongs directly under intent'],
  ['sandbox: yes', ':2: sandbox must be true or false, not text.'],
  ['timeout: 30', ':2: timeout must be a duration with a unit'],
  ['files:\n  - a\n  - 5', ':4: files[1] must be text, not a number'],
  ['allow: [hot-lop]', 'Did you mean "hot-loop"?'],
  ['intent:\n  ignore:\n    - path: a..b', ':4: intent.ignore[0].path is not a path'],
  ['token: abc', ':2: a token does not belong'],
  ['stop: x', ':2: stop and start go together'],
  ['seed: 1\nseed: 2', ':3: this is not valid YAML'],
  ['---\nseed: 1', ':2: a second document'],
])('refuses %j', (yaml, message) => {
  expect(() => parse(`version: 1\n${yaml}\n`)).toThrow(message);
});

it('refuses a newer version before it looks at the keys', () => {
  expect(() => parse('novel: 1\nversion: 2')).toThrow(/^r.yaml:2: this file is version 2.*Upgrade it\.$/);
});

it('gives a config or a placed message for any value', () => {
  const key = fc.constantFrom(...Object.keys(configSchema.shape));
  const property = fc.property(key, fc.jsonValue({maxDepth: 3}), (name, value) => {
    try {
      parse(JSON.stringify({version: 1, [name]: value}));
    } catch (error) {
      return error instanceof UserError && error.message.startsWith('r.yaml:1: ');
    }
    return true;
  });
  fc.assert(property, {seed: 1, numRuns: 500});
});
