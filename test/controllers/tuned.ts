import {Serving} from './serving.js';

/** For a Server with many more fields, all under `tuning`. A change to any of them rolls the Pods. */
export class Tuned extends Serving {
  protected override settings(server) {
    const lines = Object.entries(server.spec.tuning ?? {}).map(([key, value]) => `${key} ${String(value)}\n`);
    return {...super.settings(server), 'tuning.conf': lines.sort().join('')};
  }
}
