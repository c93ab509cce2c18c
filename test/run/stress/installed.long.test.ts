import {mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {expect, it, onTestFinished, vi} from 'vitest';
import {widgetCrd} from '../../../src/demo/manifests.js';
import {freePorts} from '../../../src/sandbox/ports.js';
import {kubectl} from '../../support/control-plane.js';
import {controllerCommand, manifest} from '../../support/controllers.js';
import {findHelm} from '../../support/helm.js';
import {complaints, withReport} from './run-stress.js';

const widget = (name: string, spec = '{size: 2}') =>
  `apiVersion: example.com/v1\nkind: Widget\nmetadata: {name: ${name}}\nspec: ${spec}\n`;

interface Project {
  crd?: object;
  /** Changes the documents of installation.yaml. */
  edit?: (documents: string[]) => string[];
  samples?: Record<string, string>;
  flags: string;
  args?: string;
  env?: NodeJS.ProcessEnv;
  /** The installation is a Helm chart's template. */
  asChart?: boolean;
}

/** The default sample lacks a required field, so it is stored only if the webhook is called. */
async function stress({
  crd = widgetCrd,
  edit = (all) => all,
  samples = {'a.yaml': widget('sample')},
  flags,
  args = '{args}',
  env,
  asChart,
}: Project) {
  const cwd = mkdtempSync(join(tmpdir(), 'installed-'));
  onTestFinished(() => rmSync(cwd, {recursive: true}));
  const port = String((await freePorts()).apiServer);
  const documents = edit(readFileSync(manifest('installation.yaml'), 'utf8').split('---\n'));
  mkdirSync(join(cwd, 'templates'));
  writeFileSync(join(cwd, 'Chart.yaml'), 'apiVersion: v2\nname: widgets\nversion: 1.0.0\n');
  writeFileSync(join(cwd, 'templates', 'install.yaml'), documents.join('---\n').replaceAll('19443', port));
  writeFileSync(join(cwd, 'crd.json'), JSON.stringify(crd));
  mkdirSync(join(cwd, 'samples'));
  for (const [name, text] of Object.entries(samples)) writeFileSync(join(cwd, 'samples', name), text);
  const installation = asChart ? '--helm .' : '-f templates/install.yaml';
  const ours = `${installation} -f samples --sandbox -ojson --no-shrink --vary spec.size=2,3 ${flags}`.split(' ');
  const command = [...(await controllerCommand('installed')), ...args.replace('19443', port).split(' ')];
  if (asChart) vi.stubEnv('PATH', `${dirname(await findHelm())}:${process.env.PATH}`);
  onTestFinished(() => void vi.unstubAllEnvs());
  const result = await kubectl(['reconcile-stress', '-f', 'crd.json', ...ours, '--', ...command], {
    cwd,
    env: {SEEN: join(cwd, 'seen.json'), ...env},
  });
  return {
    ...withReport(result),
    stored: () => new Set(readFileSync(join(cwd, 'seen.json.names'), 'utf8').trim().split('\n')),
    seen: () => JSON.parse(readFileSync(join(cwd, 'seen.json'), 'utf8')),
  };
}

it("gives the command what the operator's Pod would have, and stresses each sample that the server takes", async () => {
  const {code, report, stderr, seen, stored} = await stress({
    samples: {
      'a.yaml': widget('sample'),
      'b.yaml': widget('second', '{size: 2, color: red}'),
      'c.yaml': widget('refused'),
      'd.yaml': 'apiVersion: example.com/v1\nkind: Settings\nmetadata: {name: stray}\n',
    },
    flags: '--scenario delete',
    env: {REGION: 'south', KUBERNETES_MASTER: 'https://127.0.0.1:1'},
  });
  expect([code, complaints(report)]).toEqual([0, []]);
  expect(stored()).toEqual(new Set(['sample', 'second']));
  const {env, podUid, ...rest} = seen();
  expect(rest).toEqual({
    token: 'open-sesame-0123',
    user: 'system:serviceaccount:widget-system:manager',
    namespace: 'widget-system',
  });
  expect(env).toMatchObject({LOG_LEVEL: 'debug', REGION: 'south', POD_UID: podUid});
  expect(env).not.toHaveProperty('KUBERNETES_MASTER');
  expect(stderr).toMatch(/samples\/c\.yaml:1: .*Widget refused.*that name is reserved/);
  expect(stderr).toMatch(/samples\/d\.yaml:1: Skipped Settings stray/);
  expect(stderr).toMatch(/does not serve their kinds: Certificate serving/);
});

it("leaves a chart's operator its own certificate, and waits for its webhook after a restart", async () => {
  const empty = 'apiVersion: v1\nkind: Secret\nmetadata: {name: webhook-cert, namespace: widget-system}\n';
  const {code, report} = await stress({
    edit: (all) => all.map((text) => (text.includes('kind: Certificate') ? empty : text)),
    asChart: true,
    flags: '--scenario crash',
    args: '{args} --own-certificate',
  });
  expect([code, complaints(report)]).toEqual([0, []]);
});

it('routes admission and conversion webhooks that have no workload beside them', async () => {
  const crd: any = structuredClone(widgetCrd);
  const [v1] = crd.spec.versions;
  crd.spec.versions = [
    {...v1, storage: false},
    {...v1, name: 'v1beta1'},
  ];
  const clientConfig = {service: {name: 'webhook', namespace: 'widget-system', path: '/convert'}};
  crd.spec.conversion = {strategy: 'Webhook', webhook: {clientConfig, conversionReviewVersions: ['v1']}};
  const {code, report, seen} = await stress({
    crd,
    edit: (all) => all.slice(-2),
    flags: '--scenario delete',
    args: '--port=19443',
  });
  expect([code, complaints(report)]).toEqual([0, []]);
  expect(seen().convertedTo).toMatch(/^example\.com\/v1/);
});

it('shows a verb that its role lacks', async () => {
  const {code, stderr} = await stress({
    edit: (all) => all.map((text) => text.replace('watch, create, update', 'watch, update')),
    flags: '--scenario delete --timeout 5s',
  });
  expect(code).toBe(1);
  expect(stderr).toContain('system:serviceaccount:widget-system:manager may not create configmaps');
});
