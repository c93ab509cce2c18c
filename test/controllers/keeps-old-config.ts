import {serve} from '../../src/demo/runtime/serve.js';
import {Serving} from './serving.js';

/** Rewrites the ConfigMap, and neither restarts the Pods nor tells them. */
class KeepsOldConfig extends Serving {
  protected override podAnnotations() {
    return {};
  }
}

await serve(KeepsOldConfig);
