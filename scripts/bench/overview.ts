import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import type {Report} from '../../src/model/report.js';
import {misbehave} from '../../test/run/watch/misbehave.js';
import {count, megabytes, seconds, type Benchmark} from './benchmark.js';
import {startFleet} from './fleet.js';
import {launch} from './program.js';

const WRONG = ['field-fight fought', 'hot-loop looped', 'write-stuck Stuck'];
const WATCH_MS = 30_000;

export const overview: Benchmark = {
  name: 'overview',
  async run(rig) {
    const objects = rig.scaled(10_000);
    const {cluster, kubeconfig, auditLog} = await startFleet(rig, objects);
    const stop = new AbortController();
    const misbehaving = misbehave(cluster, 'default', stop.signal);
    rig.defer(() => (stop.abort(), misbehaving));

    const file = join(rig.folder, 'report.json');
    const began = performance.now();
    const command = ['kubectl', 'reconcile-watch', '-A', '--audit-log', auditLog, '--report', file];
    const watch = await launch(rig, command, kubeconfig);
    await watch.until(() => WRONG.every((each) => watch.stdout().includes(each.split(' ')[0]!)));
    const tookMs = performance.now() - began;
    await sleep(WATCH_MS - tookMs);
    const {peakMb} = await watch.stop();

    const {findings} = JSON.parse(readFileSync(file, 'utf8')) as Report;
    const found = findings.map(({rule, object}) => `${rule} ${object.name}`).sort();
    const announced = watch.stdout().match(/^\d\d:\d\d:\d\d/gm)?.length;
    if (found.join() !== WRONG.join() || announced !== WRONG.length) throw new Error(`It printed: ${watch.stdout()}`);
    const what = `a fight, a loop and a stuck create among ${count(objects)} quiet objects`;
    return [
      {what: `Time to name ${what}`, ours: seconds(tookMs / 1000), value: tookMs / 1000, unit: 's', atMost: 30},
      {what: 'Memory for that', ours: megabytes(peakMb), value: peakMb, unit: 'MB', atMost: 300},
    ];
  },
};
