import {nameOf, type KubeObject} from '../../../model/object.js';
import type {Cluster} from '../../../kube/cluster.js';
import type {Discovery} from '../../../kube/discovery.js';
import {chooseSubjects} from './choose-subjects.js';
import {splitManifests} from './find-operator.js';
import {planInstallation, type Installation} from './installation.js';
import {isSame, type Manifest, type Subject} from './subject.js';
import {runsPods} from './workloads.js';

/** One target, as the command line or reconcile.yaml gives it. */
interface RequestedTarget {
  /** The positional arguments: `deploy/web`, or nothing. */
  target: string[];
  manifests: KubeObject[];
  with: string[];
  vary: string[];
}

export interface TargetsRequest {
  targets: RequestedTarget[];
  /** What followed `--operator`. */
  operator?: string;
  /** Empty if the controller runs elsewhere. */
  controllerCommand: string[];
}

/** The subjects of all of a run's targets, and the operator's installation that they share. */
export interface Chosen {
  discovery: Discovery;
  /** One for each sample. */
  subjects: Subject[];
  /** For each subject, the requested target that it comes from. */
  targets: RequestedTarget[];
  installation: Installation;
}

interface ClusterFacts {
  discovery: Discovery;
  /** Connects to the user's cluster. */
  origin: () => Promise<Cluster>;
  note: (text: string) => void;
  /** The namespace of objects that name none. */
  home: string;
  /** The sandbox's kubeconfig. */
  sandbox?: string;
}

export async function chooseAll(request: TargetsRequest, facts: ClusterFacts): Promise<Chosen> {
  const {discovery, note} = facts;
  const {operator} = request;
  const hasCommand = request.controllerCommand.length > 0;
  // The workload that --operator names need only be among one target's manifests.
  const holdsWorkload = ({manifests}: RequestedTarget): boolean => manifests.some(runsPods);
  const parts = request.targets.map((target) => {
    const isElsewhere = operator !== 'none' && !holdsWorkload(target) && request.targets.some(holdsWorkload);
    return {
      target,
      split: splitManifests({...facts, ...target, operator: isElsewhere ? undefined : operator, hasCommand}),
    };
  });
  const groups = await Promise.all(
    parts.map(({target, split}) => chooseSubjects({...facts, ...target, manifests: split.rest})),
  );
  const splits = parts.map(({split}) => split);
  const whole = {
    ...splits.find(({workload}) => workload),
    installation: withoutDuplicates(splits.flatMap((split) => split.installation)),
    rest: withoutDuplicates(splits.flatMap((split) => split.rest)),
  };
  const resources = groups.flat().map(({target}) => target.type.resource);
  const installation = planInstallation(whole, {
    ...facts,
    resources,
    replacesOperator: hasCommand && operator !== 'none',
  });
  installation.notes.forEach(note);
  return {
    discovery,
    installation,
    subjects: groups.flatMap((group) =>
      group.map((subject) => withoutOtherTargets(subject, groups.filter((other) => other !== group).flat())),
    ),
    targets: request.targets.flatMap((target, index) => groups[index]?.map(() => target) ?? []),
  };
}

/** Several targets may have the same files. */
function withoutDuplicates(objects: KubeObject[]): KubeObject[] {
  return [...new Map(objects.map((object) => [`${nameOf(object)} ${object.metadata.namespace}`, object])).values()];
}

/** Where several targets come from the same manifests, each would otherwise be an input of the others. */
function withoutOtherTargets(subject: Subject, others: Subject[]): Subject {
  const isTarget = (manifest: Manifest): boolean => others.some(({target}) => isSame(target, manifest));
  return {
    ...subject,
    inputs: subject.inputs.filter((each) => !isTarget(each)),
    shared: subject.shared.filter((each) => !isTarget(each)),
  };
}
