import {findBinaries} from '../../src/sandbox/binaries.js';

export interface BuiltIn {
  name: string;
  /** From the root of the repository. */
  file: string;
  vary: string[];
  /** As kube-controller-manager names them. */
  controllers: string[];
}

export const CURRENT = '1.34.3';
/** Its Endpoints controller trusts a stale cache: kubernetes/kubernetes#125638. */
export const OLD = '1.29.4';

const fixture = (name: string) => `test/run/stress/fixtures/${name}.yaml`;
const manifest = (name: string) => `test/catalogue/manifests/${name}.yaml`;
const replicas = 'spec.replicas=1,3';
const image = 'spec.template.spec.containers[0].image=example.invalid/web:1,example.invalid/web:2';

export const ENDPOINTS: BuiltIn = {
  name: 'endpoints',
  file: 'docs/examples/endpoints.yaml',
  vary: ['spec.ports[0].targetPort=8080,9090'],
  controllers: ['endpoint'],
};

export const BUILT_IN: BuiltIn[] = [
  {name: 'deployment', file: fixture('deployment'), vary: [replicas, image], controllers: ['deployment', 'replicaset']},
  {name: 'replicaset', file: manifest('replicaset'), vary: [replicas], controllers: ['replicaset']},
  {name: 'statefulset', file: fixture('statefulset'), vary: [replicas, image], controllers: ['statefulset']},
  {name: 'daemonset', file: manifest('daemonset'), vary: [image], controllers: ['daemonset']},
  {name: 'job', file: manifest('job'), vary: ['spec.parallelism=1,3'], controllers: ['job']},
  {name: 'quota', file: fixture('quota'), vary: ['spec.hard.pods=5,7,null'], controllers: ['resourcequota']},
  {name: 'pdb', file: manifest('disruption-budget'), vary: ['spec.minAvailable=1,2'], controllers: ['disruption']},
  {...ENDPOINTS, name: 'service', controllers: ['endpoint', 'endpointslice']},
];

/** The arguments of kubectl that take these controllers out of the sandbox and run the real ones behind the tap. */
export async function builtInArgs({file, vary, controllers}: BuiltIn, version: string, flags: string[]) {
  // The envtest archive has no controller manager.
  const {controllerManager, folder} = await findBinaries({version});
  if (!controllerManager) throw new Error(`${folder} has no kube-controller-manager.`);
  return [
    ...['reconcile-stress', '-f', file, ...vary.flatMap((field) => ['--vary', field])],
    ...['--sandbox', '--kubernetes-version', version],
    ...['--controllers', ['*', ...controllers.map((name) => `-${name}`)].join()],
    ...['-o', 'json', ...flags],
    ...['--', controllerManager, '--kubeconfig={kubeconfig}', `--controllers=${controllers.join()}`],
    ...['--leader-elect=false', '--secure-port=0', '--kube-api-qps=1000', '--kube-api-burst=2000'],
  ];
}
