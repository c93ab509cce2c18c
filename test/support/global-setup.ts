import {cacheDir, findBinaries} from '../../src/sandbox/binaries.js';
import {conda} from '../../src/sandbox/conda.js';

/** Installs the binaries once, before the workers would race to. Workers inherit the variables set here. */
export default async function setup() {
  // The envtest archive would not do: it has no controller manager.
  const binaries = await findBinaries({installers: [conda], progress: (text) => console.error(text)});
  if (!binaries.controllerManager || !binaries.kubectl) {
    throw new Error(`The tests need kube-controller-manager and kubectl too, and ${binaries.folder} lacks one.`);
  }
  process.env.TEST_KUBECTL = binaries.kubectl;
  // So that a test which changes HOME still finds them.
  process.env.KUBECTL_RECONCILE_CACHE = cacheDir(process.env);
}
