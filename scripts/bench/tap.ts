import {readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import type {Cluster} from '../../src/kube/cluster.js';
import {connect} from '../../src/kube/connect.js';
import {count, median, type Benchmark} from './benchmark.js';
import {DEPLOYMENTS, startFleet} from './fleet.js';
import {launch} from './program.js';

/** Stands in for a controller: it lists once, as one would, says where the tap is, and waits. */
const IDLE = 'kubectl get deployments >/dev/null && echo "$KUBECONFIG" >"$0" && exec sleep 3600';

export const tapLatency: Benchmark = {
  name: 'tap',
  async run(rig) {
    const [warmUp, rounds] = [rig.scaled(500), rig.scaled(2000)];
    const fleet = await startFleet(rig, 1);
    const told = join(rig.folder, 'tap');
    writeFileSync(told, '');
    const command = ['kubectl', 'reconcile-watch', 'deployments', '--', 'sh', '-c', IDLE, told];
    const watch = await launch(rig, command, fleet.kubeconfig);
    await watch.until(() => watch.stderr().includes('Watching'));
    const tapConfig = await watch.until(() => readFileSync(told, 'utf8').trim());
    const proxy = await launch(rig, ['kubectl', 'proxy', '--address=127.0.0.1', '--port=0'], fleet.kubeconfig);
    const [address] = await proxy.until(() => /127\.0\.0\.1:\d+/.exec(proxy.stdout()));

    const routes: Cluster[] = [
      fleet.cluster,
      await connect({kubeconfig: tapConfig}),
      await connect({kubeconfig: fleet.kubeconfig, server: `http://${address}`}),
    ];
    rig.defer(() => routes.forEach((route) => route.close()));
    const times = routes.map((): number[] => []);
    let patches = 0;
    for (let round = 0; round < warmUp + rounds; round++) {
      // Each route goes first as often as the others, so none always follows the same one's aftermath.
      for (const place of ORDERS[round % ORDERS.length]!) {
        const body = {spec: {replicas: ++patches}};
        const began = performance.now();
        await routes[place]!.request('PATCH', `${DEPLOYMENTS}/app-0`, {body});
        if (round >= warmUp) times[place]!.push(performance.now() - began);
      }
    }
    const [direct, tapped, proxied] = times.map(median) as [number, number, number];
    return [
      {
        what: `Latency that the tap adds to a ${direct.toFixed(1)} ms patch, median of ${count(rounds)}`,
        ours: `${(tapped - direct).toFixed(2)} ms`,
        peer: `kubectl proxy: ${(proxied - direct).toFixed(2)} ms`,
        value: (tapped - direct) / (proxied - direct),
        atMost: 2,
      },
    ];
  },
};

const ORDERS = ['012', '120', '201', '021', '210', '102'].map((order) => [...order].map(Number));
