import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import type {Report} from '../../src/model/report.js';
import {count, megabytes, seconds, type Benchmark, type Rig} from './benchmark.js';
import {startFleet} from './fleet.js';
import {launch} from './program.js';

export const watchCpu: Benchmark = {
  name: 'watch',
  async run(rig) {
    // Enough objects that none has a burst, which would spare us printing its changes.
    const [objects, changes] = [rig.scaled(1000), rig.scaled(20_000)];
    const fleet = await startFleet(rig, objects);
    const peer = await launch(
      rig,
      ['kubectl', 'get', 'deployments', '-w', '-o', 'json', '--chunk-size=0'],
      fleet.kubeconfig,
    );
    const printed = () => peer.stdout().split('\n}\n').length - 1;
    await peer.until(() => printed() === objects);
    const watch = await startWatch(rig, fleet.kubeconfig);
    await fleet.change(changes);
    await peer.until(() => printed() === objects + changes);
    const [ours, theirs] = [await watch.finish(changes), await peer.stop()];
    return [
      {
        what: `CPU to watch ${count(changes)} changes of ${(fleet.bytes / 1000).toFixed(1)} KB, none missed`,
        ours: seconds(ours.cpuSeconds),
        peer: `kubectl get -w -o json: ${seconds(theirs.cpuSeconds)}`,
        value: ours.cpuSeconds / theirs.cpuSeconds,
        atMost: 0.5,
      },
    ];
  },
};

export const watchMemory: Benchmark = {
  name: 'memory',
  async run(rig) {
    const [objects, few, many] = [rig.scaled(10_000), rig.scaled(20_000), rig.scaled(200_000)];
    const fleet = await startFleet(rig, objects);
    const watch = await startWatch(rig, fleet.kubeconfig);
    await fleet.change(few);
    const early = watch.peakMb();
    await fleet.change(many - few);
    const late = watch.peakMb();
    const {peakMb} = await watch.finish(many);
    return [
      {
        what: `Memory to watch ${count(objects)} objects, and report on them`,
        ours: megabytes(peakMb),
        value: peakMb,
        unit: 'MB',
        atMost: 400,
      },
      {
        what: `Memory after ${count(many)} changes`,
        ours: megabytes(late),
        peer: `after ${count(few)}: ${megabytes(early)}`,
        value: late / early,
        atMost: 1.1,
      },
    ];
  },
};

/** Long enough for the last objects to be seen to have settled. */
const SETTLE_MS = 3000;

async function startWatch(rig: Rig, kubeconfig: string) {
  const file = join(rig.folder, 'report.json');
  const watch = await launch(rig, ['kubectl', 'reconcile-watch', 'deployments', '--report', file], kubeconfig);
  await watch.until(() => watch.stderr().includes('Watching'));
  return {
    peakMb: watch.peakMb,
    async finish(changes: number) {
      await sleep(SETTLE_MS);
      const used = await watch.stop();
      const {counts} = JSON.parse(readFileSync(file, 'utf8')) as Report;
      if (counts.changes !== changes || counts.gaps > 0)
        throw new Error(`The watch saw ${counts.changes} of ${changes} changes, with ${counts.gaps} gaps.`);
      return used;
    },
  };
}
