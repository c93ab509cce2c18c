import {serve} from '../../src/demo/runtime/serve.js';
import {Serving, STATEFUL_SETS} from './serving.js';

/** Passes every spec on to a StatefulSet, and does nothing about a Pod that it is stuck on. */
class LeavesStuckPod extends Serving {
  protected override readonly workloadType = STATEFUL_SETS;
}

await serve(LeavesStuckPod);
