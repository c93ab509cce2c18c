import {mkdtempSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {expect, it, onTestFinished} from 'vitest';
import {until, useControlPlane} from '../support/control-plane.js';
import {controllerCommand, manifest} from '../support/controllers.js';
import {root, run} from './packed.js';

const plane = useControlPlane();
const FILE = join(root, 'docs/examples/ci/indexed-job.yaml');

/** The sandbox runs no containers, so this runs a Pod's command with the variables that a kubelet would give it. */
function runPod(
  {
    metadata,
    spec: {
      containers: [{command, env}],
    },
  },
  folder: string,
) {
  const valueOf = ({value, valueFrom}) => {
    const [, map = '', key = ''] = /^metadata\.(\w+)\['(.+)'\]$/.exec(valueFrom?.fieldRef.fieldPath) ?? [];
    return value?.replace('/results', folder) ?? metadata[map][key];
  };
  const PATH = [join(root, 'bin'), dirname(process.execPath), process.env.PATH].join(':');
  const variables = Object.fromEntries(env.map((each) => [each.name, valueOf(each)]));
  return run(folder, command[0], command.slice(1), {
    PATH,
    KUBECONFIG: join(folder, 'none'),
    CI_NODE_INDEX: '',
    ...variables,
  });
}

it("the Indexed Job's Pods run one shard each, and the merge passes", async () => {
  const folder = mkdtempSync(join(tmpdir(), 'indexed-job-'));
  onTestFinished(() => rmSync(folder, {recursive: true}));
  const config = {
    version: 1,
    targets: [{files: [manifest('crd.yaml'), manifest('sample.yaml')], vary: ['spec.size=3,5']}],
    scenario: 'burst',
    controllers: 'none',
    command: await controllerCommand('correct'),
  };
  writeFileSync(join(folder, 'reconcile.yaml'), JSON.stringify(config));
  const podsOf = async (job: string) =>
    JSON.parse((await plane.kubectl(['get', 'pods', '-l', `job-name=${job}`, '-ojson'])).stdout).items;

  const [create, wait, resume] = [...readFileSync(FILE, 'utf8').matchAll(/^# {3}kubectl (.*)/gm)].map(([, line]) =>
    line!.replaceAll("'", '').split(' '),
  );
  for (const args of [create!, wait!]) expect(await plane.kubectl(args, {cwd: dirname(FILE)})).toMatchObject({code: 0});
  await Promise.all((await podsOf('reconcile-stress')).map((pod) => runPod(pod, folder)));
  expect(await podsOf('reconcile-verdict')).toEqual([]);
  await plane.kubectl(resume!);
  await runPod(await until(async () => (await podsOf('reconcile-verdict'))[0]), folder);
  expect(JSON.parse(readFileSync(join(folder, 'report.json'), 'utf8'))).toMatchObject({
    verdict: 'pass',
    scenarios: [{name: 'burst', trials: 3}],
  });
});
