import {diffObjects} from '../../model/diff.js';
import {refOf, uidOf, type KubeObject} from '../../model/object.js';
import {isUnder, type Path} from '../../model/path.js';
import {showList} from '../../model/words.js';
import {rewritesSince, type Earlier, type Rewrite} from '../config-rewrites.js';
import {usesOf, type ConfigUse} from '../config-use.js';
import {isDeclared} from '../fields.js';
import type {ObjectStore} from '../object-store.js';
import {isLastingPod, ownersOf, podSpecOf} from '../pods.js';
import type {FindingDraft, Rule} from '../rule.js';
import type {Tree} from '../tree.js';

const ROLL = 'Put a hash of the data in an annotation of the Pod template, or name the object by its content';
const CANNOT_SEE = `The Pods use the old value until something else restarts them. ${ROLL}.`;
const MUST_RELOAD = `${ROLL}. If the application reloads its files by itself, pass --allow stale-config.`;

/** The gravest first. */
const USES: Record<ConfigUse, string> = {
  env: 'a container cannot see a change to its env',
  subPath: 'a container cannot see a change to a subPath mount',
  init: 'a container cannot see it, since only an init container reads it',
  volume: 'the mounted file changes, but the application must reload it',
};

/** In the name of a sidecar, or of a workload's annotation for a tool that restarts Pods. */
const RELOADER = /reload|config.?watch|update-on-config-change/i;

/** The objects after the first check at which a Pod was running, as they were when the next step was taken. */
interface Baseline {
  objects: Earlier;
  steps: number;
}

interface Watched {
  /** By the UID of the Pod. */
  baselines: Map<string, Baseline>;
  /** The baseline that no step has followed yet. */
  open?: Baseline;
  /** How many steps had been taken when the controller last called a Pod. */
  calledAtStep: number;
}

interface Stale {
  pod: KubeObject;
  rewrite: Rewrite;
  use: ConfigUse;
}

/** Pods outlive a change to their configuration. A fresh object can't show this, since its objects are the same. */
export const staleConfig: Rule = {
  id: 'stale-config',
  severity: 'warning',
  yieldsTo: ['hot-loop', 'field-fight'],
  needs: ['trials'],
  explanation: {
    summary: 'Pods keep running after their configuration is rewritten.',
    meaning:
      "A change to the spec rewrites a key of a ConfigMap or Secret that the controller made, and once all has settled, Pods that use the key are still running. They can't see the change if it is in `env`, under a `subPath` or read only by an init container; from any other mount, they must reload it. It is not reported if the controller changed the Pods or their template, ran a command in one or tried to connect to one, if a reloader is set up, or if the key only follows the number of Pods.",
    causes: [
      'Nothing in the Pod template depends on the data, so no rollout starts.',
      'A hash in the template covers only some of the data.',
    ],
    fix: `${ROLL}. If the application reloads its files by itself, pass \`--allow stale-config\`.`,
  },
  observe(store) {
    const trees = new WeakMap<Tree, Watched>();
    const watchedOf = (tree: Tree): Watched => {
      const watched = trees.get(tree) ?? {baselines: new Map(), calledAtStep: 0};
      trees.set(tree, watched);
      return watched;
    };
    return {
      beforeObject(entry) {
        const tree = store.openTree(entry.tree);
        const watched = tree && trees.get(tree);
        if (!tree || !watched?.open || watched.open.steps === tree.steps.length) return;
        // What the controller wrote between the check and the step is not that step's doing.
        watched.open.objects = objectsOf(tree);
        watched.open = undefined;
      },
      onPodCall({trial}) {
        const tree = store.openTree(trial);
        if (tree) watchedOf(tree).calledAtStep = tree.steps.length;
      },
      *onCheck({tree, entry, assessment}) {
        if (!assessment.holds) return;
        const watched = watchedOf(tree);
        const {baselines, calledAtStep} = watched;
        const objects = objectsOf(tree);
        const pods = [...objects.values()].filter(isLastingPod);
        const now = (watched.open ??= {objects, steps: tree.steps.length});
        for (const pod of pods) if (!baselines.has(uidOf(pod))) baselines.set(uidOf(pod), now);
        // Until the trial is quiet, the controller may be about to restart them.
        if (!entry.rested || entry.at - tree.quietSince < store.settings.quietMs) return;
        const stale = [...new Set(baselines.values())]
          .filter((baseline) => baseline !== now && calledAtStep <= baseline.steps)
          .flatMap((baseline) => {
            const own = pods.filter((pod) => baselines.get(uidOf(pod)) === baseline);
            return staleAmong(own, baseline.objects, tree, store);
          });
        for (const member of new Set(stale.map(({rewrite}) => rewrite.member))) {
          const own = stale.filter(({rewrite}) => rewrite.member === member);
          yield* draftsFor(tree, own, entry.seq);
        }
      },
      onClose: (tree) => void trees.delete(tree),
    };
  },
};

function objectsOf({members}: Tree): Earlier {
  return new Map([...members].map(([uid, {object}]) => [uid, object]));
}

function staleAmong(pods: KubeObject[], earlier: Earlier, tree: Tree, {heartbeats, settings}: ObjectStore): Stale[] {
  const rewrites = rewritesSince(earlier, tree).filter(
    ({kind, member, edit}) =>
      !heartbeats.has(`${kind} ${edit.path}`) &&
      !isDeclared(refOf(member.object), edit.segments, settings.intent?.ignore),
  );
  const hasChanged = (object: KubeObject, ...path: Path): boolean =>
    diffObjects(earlier.get(uidOf(object)) ?? object, object).some(({segments}) => isUnder(segments, path));
  if (rewrites.length === 0) return [];
  return pods.flatMap((pod) => {
    const spec = podSpecOf(pod);
    const workloads = ownersOf(tree, pod).flatMap(({object, role}) => (role === 'child' ? object : []));
    // A new image restarts a container in place. A new template that replaces no Pod leaves the restart to the user.
    const isRolled =
      hasChanged(pod, 'spec', 'containers') || workloads.some((each) => hasChanged(each, 'spec', 'template'));
    if (!spec || isRolled || [pod, ...workloads].some(asksForRestarts)) return [];
    const sidecars = [...spec.containers.slice(1), ...(spec.initContainers ?? [])];
    // An annotation makes the kubelet refresh the files at once, which is done for an application that watches them.
    const reloadsFiles =
      sidecars.some(({name, image}) => RELOADER.test(`${name} ${image}`)) || hasChanged(pod, 'metadata', 'annotations');
    return rewrites
      .filter(({member}) => member.object.metadata.namespace === pod.metadata.namespace)
      .flatMap((rewrite) => usesOf(spec, rewrite).map((use) => ({pod, rewrite, use})))
      .filter(({use}) => !(reloadsFiles && (use === 'volume' || use === 'init')));
  });
}

function asksForRestarts({metadata: {annotations = {}}}: KubeObject): boolean {
  return Object.keys(annotations).some((key) => RELOADER.test(key));
}

/** One for each ConfigMap or Secret, however many of its keys and Pods there are. */
function draftsFor(tree: Tree, all: Stale[], seq: number): FindingDraft[] {
  const gravest = Object.keys(USES).find((use) => all.some((each) => each.use === use));
  const stale = all.filter(({use}) => use === gravest);
  const listOf = (read: (each: Stale) => string | string[]): string => showList(new Set(stale.flatMap(read)));
  const cause = listOf(({rewrite}) => rewrite.fields) || 'the spec';
  const pods = new Set(stale.map(({pod}) => pod.metadata.name));
  const running = `${pods.size > 1 ? 'Pods' : 'Pod'} ${showList([...pods].sort())} kept running`;
  return stale.slice(0, 1).map(({use, rewrite: {kind, name, member, edit}}) => ({
    tree,
    object: refOf(member.object),
    key: `${kind} ${name}`,
    path: edit.path,
    message: `a change to ${cause} rewrote ${listOf(({rewrite}) => rewrite.key)}, and ${running}: ${USES[use]}`,
    advice: use === 'volume' ? MUST_RELOAD : CANNOT_SEE,
    evidence: [member.seq, seq],
  }));
}
