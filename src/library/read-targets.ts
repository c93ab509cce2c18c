import {connect} from '../kube/connect.js';
import type {KubeObject} from '../model/object.js';
import {printable} from '../model/printable.js';
import type {StressOptions} from '../run/stress/options.js';
import {readManifests} from '../run/stress/subject/manifests.js';
import {sandboxVersion} from '../sandbox/binaries.js';
import type {GivenForStress} from './config/merge.js';
import type {TargetWords} from './config/resolve.js';
import type {Host} from './host.js';
import {connectOptionsOf, sandboxOptionsOf} from './run-options.js';

export interface StressTarget extends TargetWords {
  /** Manifests that are already in memory, in place of those in files. */
  objects?: KubeObject[];
}

/** Reads each target's manifests. Targets may share a folder, whose notes are given once. */
export async function readTargets(
  given: StressTarget[],
  options: GivenForStress,
  host: Host,
): Promise<Pick<StressOptions, 'targets' | 'passedOver'>> {
  const [notes, passedOver] = [new Set<string>(), new Set<string>()];
  const reading = {
    ...(given.some(({helm}) => helm.length > 0) && (await releaseOf(options, host))),
    note: (text: string) => void notes.add(text),
    passedOver: (text: string) => void passedOver.add(text),
    signal: host.signal,
  };
  const targets = await Promise.all(
    given.map(async (each) => ({
      target: each.target,
      manifests: each.objects ?? (await readManifests(each, reading)),
      with: each.with,
      vary: each.vary,
    })),
  );
  for (const text of [...notes, ...passedOver]) host.progress.note(printable(text));
  return {targets, passedOver: [...passedOver]};
}

/** A chart is rendered for the cluster that the run will use. */
async function releaseOf(
  options: GivenForStress,
  {signal, terminal}: Host,
): Promise<{namespace?: string; kubernetesVersion: string}> {
  if (options.sandbox) {
    return {
      namespace: options.namespace,
      kubernetesVersion: await sandboxVersion({...sandboxOptionsOf(options), signal}),
    };
  }
  const cluster = await connect(connectOptionsOf(options, terminal));
  try {
    const {gitVersion} = await cluster.request<{gitVersion: string}>('GET', '/version', {signal});
    return {namespace: cluster.namespace, kubernetesVersion: gitVersion};
  } finally {
    cluster.close();
  }
}
