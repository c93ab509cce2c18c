import {cacheDir, findBinaries} from '../../src/sandbox/binaries.js';
import {DEFAULT_VERSION} from '../../src/sandbox/version.js';

/** Installs the binaries once, before the workers would race to. Workers inherit the variables set here. */
export default async function setup() {
  const binaries = await findBinaries({version: DEFAULT_VERSION, progress: (text) => console.error(text)});
  if (!binaries.controllerManager || !binaries.kubectl) {
    throw new Error(`The tests need kube-controller-manager and kubectl too, and ${binaries.folder} lacks one.`);
  }
  process.env.TEST_KUBECTL = binaries.kubectl;
  // So that a test which changes HOME still finds them.
  process.env.KUBECTL_RECONCILE_CACHE = cacheDir(process.env);
}
