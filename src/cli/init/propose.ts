import {UserError} from '../../model/user-error.js';
import {DETECTORS} from './detectors/index.js';
import {crdFiles, groupsIn, installationFiles, manifestFilesOf} from './manifest-files.js';
import {Project} from './project.js';
import {samplesIn} from './samples.js';

/** What a project's reconcile.yaml should say. */
export interface Proposal {
  /** The kinds of project that were recognised. */
  found: string[];
  command?: string[];
  build?: string;
  kustomize?: string;
  helm?: string;
  /** Plain manifests: CRDs, RBAC and the operator's workload. */
  installation: string[];
  samples: string[];
}

/** Only reads files. */
export function propose(root: string): Proposal {
  const project = new Project(root);
  const detected = DETECTORS.flatMap((detect) => detect(project) ?? []);
  if (detected.length === 0) {
    throw new UserError(
      'Found no operator in this folder. init knows Kubebuilder, the Operator SDK, Go, Helm charts, kopf, the Java Operator SDK and kube-rs. ' +
        "Run it in the project's root, or write the file from a command line: " +
        'kubectl reconcile-stress -f crd.yaml -f sample.yaml --sandbox --dry-run --save-config reconcile.yaml -- COMMAND',
    );
  }
  const runner = detected.find(({command}) => command) ?? detected.find(({build}) => build);
  const installer = detected.find(({kustomize, helm}) => kustomize ?? helm);
  const files = manifestFilesOf(project);
  const kept = crdFiles(files);
  const crds = kept.length === 0 && runner?.generatedCrds ? [runner.generatedCrds] : kept;
  return {
    found: detected.filter((each) => each === runner || each === installer).map(({what}) => what),
    command: runner?.command && [...runner.command, ...(runner.takesArgs && installer?.helm ? ['{args}'] : [])],
    build: runner?.build,
    kustomize: installer?.kustomize,
    helm: installer?.helm,
    installation: [...new Set([...(installer?.hasCrds ? [] : crds), ...(installer ? [] : installationFiles(files))])],
    samples: samplesIn(files, [...groupsIn(files), ...(runner?.groups ?? [])]),
  };
}
