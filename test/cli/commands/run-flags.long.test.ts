import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, it} from 'vitest';
import {parseConfig} from '../../../src/library/config/parse.js';
import {kubectl, useControlPlane} from '../../support/control-plane.js';
import {folderOf} from '../../support/folder.js';
import {findHelm} from '../../support/helm.js';

const plane = useControlPlane();
const parse = (text: string) => parseConfig(Buffer.from(`version: 1\n${text}`), 'r.yaml');

it.each([
  ['budget: 5', /:2: budget must be a duration/],
  ['budget: never', /:2: budget is invalid: .*give none/],
  ['operator: manager', /:2: operator is invalid: give TYPE\/NAME/],
  ['shard: 3/2', /:2: shard is invalid: "3\/2" is not a shard/],
  ['expect:\n- rule: self.spec.size >', /:3: expect\[0\]\.rule is not valid CEL/],
  ['files: a.yaml\nvalues: b.yaml', /:3: values is for a chart/],
  ['exec:\n- {stdout: a}', /:3: exec\[0\]\.command is missing/],
  ['exec:\n- {command: a, exitCode: 256}', /:3: .*at most 255/],
])('refuses %j', (text, message) => {
  expect(() => parse(text)).toThrow(message);
});

it.each([
  ['--budget 5', /--budget: .*give none/],
  ['--operator manager', /--operator: give TYPE\/NAME/],
  ['--values a.yaml', /--values is for a chart/],
])('refuses %s', async (flag, message) => {
  const result = await kubectl(['reconcile-stress', 'deploy/web', ...flag.split(' ')]);
  expect(result).toMatchObject({code: 2, stderr: expect.stringMatching(message)});
});

it("renders a chart for the cluster's version and namespace", async () => {
  const cwd = folderOf({
    'Chart.yaml': 'apiVersion: v2\nname: a\nversion: 1.0.0',
    'templates/a.yaml': '{{ fail (print .Release.Namespace " on " .Capabilities.KubeVersion.Version) }}',
  });
  process.env.PATH = `${join(await findHelm(), '..')}:${process.env.PATH}`;
  const {gitVersion} = await plane.cluster.request<{gitVersion: string}>('GET', '/version');
  const {stderr} = await plane.kubectl(['reconcile-stress', '--helm', '.', '-n', 'shop'], {cwd});
  expect(stderr).toContain(`shop on ${gitVersion}`);
});

it.each([
  ['', 90_000],
  ['--timeout=60s', undefined],
])(
  'names a stray file before a run and in its report, and records the second look with %j',
  async (timeout, recheckMs) => {
    const cwd = folderOf({
      'samples/quota.yaml': 'apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: a}\nspec: {hard: {pods: "1"}}',
      'samples/notes.yaml': 'todo: more samples',
    });
    const flags = `-f samples --vary spec.hard.pods="1","2" --scenario recreate --yes --budget none --record run.jsonl ${timeout}`;
    const {stdout, stderr} = await plane.kubectl(['reconcile-stress', ...flags.trim().split(' ')], {cwd});
    expect(stderr).toMatch(/^Skipped a file: samples\/notes\.yaml:1: /);
    expect(stdout).toMatch(/Not covered:\n +- Skipped a file: samples\/notes\.yaml:1: /);
    const lines = readFileSync(join(cwd, 'run.jsonl'), 'utf8').trimEnd().split('\n');
    const run = lines.map((line) => JSON.parse(line)).find(({type}) => type === 'run');
    expect(run.settings.recheckMs).toBe(recheckMs);
    expect(run.replay.join(' ')).toContain('--budget none');
  },
);
