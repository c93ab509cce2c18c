import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import pMap from 'p-map';
import type {Report} from '../../src/model/report.js';
import {startSandbox} from '../../src/sandbox/sandbox.js';
import {count, megabytes, type Benchmark} from './benchmark.js';
import {deployment, DEPLOYMENTS, statusOf} from './fleet.js';
import {launch} from './program.js';

const AT_ONCE = 4;

export const churn: Benchmark = {
  name: 'churn',
  async run(rig) {
    const [few, many] = [rig.scaled(2000), rig.scaled(20_000)];
    const sandbox = await startSandbox({controllers: 'none'});
    rig.defer(() => sandbox.stop());
    const {cluster, kubeconfig} = sandbox;
    const file = join(rig.folder, 'report.json');
    const watch = await launch(rig, ['kubectl', 'reconcile-watch', 'deployments', '--report', file], kubeconfig);
    await watch.until(() => watch.stderr().includes('Watching'));

    const comeAndGo = async (index: number) => {
      const path = `${DEPLOYMENTS}/app-${index}`;
      await cluster.request('POST', DEPLOYMENTS, {body: deployment(`app-${index}`), query: {fieldManager: 'user'}});
      const body = {status: statusOf(1, 1)};
      await cluster.request('PATCH', `${path}/status`, {body, query: {fieldManager: 'controller'}});
      await cluster.request('DELETE', path);
    };
    const peakAfter = async (from: number, to: number) => {
      const indexes = Array.from({length: to - from}, (_, index) => from + index);
      await pMap(indexes, comeAndGo, {concurrency: AT_ONCE});
      await watch.until(() => new RegExp(`app-${to - 1}\\b.*deleted|deleted.*app-${to - 1}\\b`).test(watch.stdout()));
      return watch.peakMb();
    };
    const [early, late] = [await peakAfter(0, few), await peakAfter(few, many)];
    await watch.stop();
    const {counts} = JSON.parse(readFileSync(file, 'utf8')) as Report;
    if (counts.changes !== 3 * many) throw new Error(`The watch saw ${counts.changes} of ${3 * many} changes.`);
    return [
      {
        what: `Memory in a watch after ${count(many)} targets have come and gone`,
        ours: megabytes(late),
        peer: `after ${count(few)}: ${megabytes(early)}`,
        value: late / early,
        atMost: 1.1,
      },
    ];
  },
};
