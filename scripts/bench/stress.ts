import {execFile} from 'node:child_process';
import {readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {sampleWidget, widgetCrd} from '../../src/demo/manifests.js';
import {widgetType} from '../../src/demo/resources.js';
import {pathOf} from '../../src/kube/cluster.js';
import type {Report} from '../../src/model/report.js';
import {startSandbox} from '../../src/sandbox/sandbox.js';
import {timeOf} from '../../src/sources/audit/time.js';
import {root} from '../../test/catalogue/run-program.js';
import {BARE_AGENT, patchInTurn} from './bare-client.js';
import {median, seconds, type Benchmark, type Rig} from './benchmark.js';
import {environmentOf, launch} from './program.js';

const CONTROLLER = [process.execPath, join(root, 'dist', 'demo-controller.js'), 'correct'];
/** The example has no Pods, no old version and no list that can be stale. */
const CANNOT_RUN = ['recover', 'stale', 'upgrade'];
const LOOP = `for size in $(seq 2 41); do kubectl patch widget "$0" --type=merge -p '{"spec":{"size":'$((size % 5 + 1))'}}'; done`;

export const burstRate: Benchmark = {
  name: 'burst',
  async run(rig) {
    const sandbox = await startSandbox();
    rig.defer(() => sandbox.stop());
    const env = environmentOf(rig, sandbox.kubeconfig);
    const shell = (line: string, argument: string) => promisify(execFile)('bash', ['-ec', line, argument], {env});
    const [crd, sample] = writeManifests(rig);
    await shell('kubectl create -f "$0" && kubectl wait --for=condition=Established -f "$0"', crd);
    const controller = await launch(rig, CONTROLLER, sandbox.kubeconfig);

    await shell('kubectl create -f "$0"', sample);
    await shell(LOOP, sampleWidget.metadata.name);
    const flags = ['-f', sample, '--scenario', 'burst', '--parallel', '1', '--yes'];
    const patches = Array.from({length: 20}, (_, index) => ({spec: {size: (index % 5) + 1}}));
    for (const seed of ['1', '2', '3', '4', '5', '6']) {
      await stress(rig, [...flags, '--seed', seed], {kubeconfig: sandbox.kubeconfig});
      for (const namespace of [`bare-${seed}-a`, `bare-${seed}-b`, `bare-${seed}-c`]) {
        await shell(`kubectl create namespace ${namespace} && kubectl create -n ${namespace} -f "$0"`, sample);
        await shell(`kubectl wait -n ${namespace} --for=condition=Ready -f "$0"`, sample);
        await patchInTurn(sandbox.kubeconfig, pathOf(widgetType, namespace, sampleWidget.metadata.name), patches);
      }
    }
    await controller.stop();

    // All as the server saw them.
    const [bursts, bare, loops] = [/^kubectl-reconcile/, new RegExp(BARE_AGENT), /^kubectl\//].map((agent) =>
      burstsOf(sandbox.auditLog, agent),
    );
    const [ours, ceiling, loop] = [bursts!, bare!, loops!].map((all) => median(all.map(({perSecond}) => perSecond)));
    const serverMs = median(bursts!.map(({serverMs}) => serverMs));
    return [
      {
        what: 'Updates a second in a burst, with the controller at work',
        ours: `${ours!.toFixed(0)} (${(1000 / ours!).toFixed(1)} ms each, ${serverMs.toFixed(1)} of them in the API server)`,
        peer: `a bare client: ${ceiling!.toFixed(0)}, and a kubectl patch loop: ${loop!.toFixed(1)}`,
        value: ours! / ceiling!,
        atLeast: 0.85,
      },
    ];
  },
};

export const sideBySide: Benchmark = {
  name: 'scenarios',
  async run(rig) {
    const flags = [...writeManifests(rig).flatMap((file) => ['-f', file]), '--sandbox', '--seed', '1'];
    const ours = await stress(rig, [...flags, '--', ...CONTROLLER]);
    // One at a time, all would take many minutes. A run that the budget cuts short may be inconclusive.
    const theirs = await stress(rig, [...flags, '--parallel', '1', '--budget', '3m', '--', ...CONTROLLER], {
      isCutShort: true,
    });
    const show = ({trials, wallSeconds}: typeof ours) => `${trials} in ${seconds(wallSeconds)}`;
    return [
      {
        what: 'Trials a second, in all scenarios on the example controller',
        ours: show(ours),
        peer: `--parallel 1: ${show(theirs)}`,
        value: ours.trials / ours.wallSeconds / (theirs.trials / theirs.wallSeconds),
        atLeast: 4,
      },
      {
        what: 'Their time, with the start of the sandbox',
        ours: seconds(ours.wallSeconds),
        value: ours.wallSeconds,
        unit: 's',
        atMost: 60,
      },
    ];
  },
};

function writeManifests({folder}: Rig) {
  return [widgetCrd, sampleWidget].map((object) => {
    const file = join(folder, `${object.kind}.json`);
    writeFileSync(file, JSON.stringify(object));
    return file;
  }) as [string, string];
}

/** Throws unless every scenario that can run passes. A run that is cut short need only not fail. */
async function stress(
  rig: Rig,
  args: string[],
  {kubeconfig, isCutShort}: {kubeconfig?: string; isCutShort?: boolean} = {},
) {
  const program = await launch(rig, ['kubectl', 'reconcile-stress', '-o', 'json', ...args], kubeconfig);
  const {code, wallSeconds, stderr} = await program.done;
  if (code !== 0 && !(isCutShort && code === 3))
    throw new Error(`The stress exited with ${code}: ${stderr}${program.stdout()}`);
  const {scenarios} = JSON.parse(program.stdout()) as Report;
  const skipped = scenarios.filter(({name, verdict}) => verdict !== 'pass' && !CANNOT_RUN.includes(name));
  if (skipped.length > 0 && !isCutShort)
    throw new Error(`The stress left out ${skipped.map(({name}) => name).join(', ')}.`);
  return {wallSeconds, trials: scenarios.reduce((sum, {trials}) => sum + trials, 0)};
}

/** For each Widget that this client patched many times, the patches a second and the server's mean time for one. */
function burstsOf(auditLog: string, agent: RegExp) {
  const patches = new Map<string, Array<{at: number; tookMs: number}>>();
  for (const line of readFileSync(auditLog, 'utf8').split('\n').slice(0, -1)) {
    const {verb, userAgent, objectRef, requestURI, requestReceivedTimestamp, stageTimestamp} = JSON.parse(line);
    if (verb !== 'patch' || objectRef.resource !== 'widgets' || !agent.test(userAgent)) continue;
    if (requestURI.includes('dryRun')) continue;
    const at = timeOf(requestReceivedTimestamp)!;
    patches.set(objectRef.namespace, [
      ...(patches.get(objectRef.namespace) ?? []),
      {at, tookMs: timeOf(stageTimestamp)! - at},
    ]);
  }
  const bursts = [...patches.values()].filter(({length}) => length >= 15);
  if (bursts.length === 0) throw new Error(`The audit log shows no burst by ${agent.source}.`);
  return bursts.map((each) => ({
    perSecond: (1000 * (each.length - 1)) / (each.at(-1)!.at - each[0]!.at),
    serverMs: each.reduce((sum, {tookMs}) => sum + tookMs, 0) / each.length,
  }));
}
