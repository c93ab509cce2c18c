import {nameOf, refOf, type JsonMap} from '../../model/object.js';
import {showList} from '../../model/words.js';
import {holdsData} from '../lasting.js';
import {Period, type ChildWrite} from '../period.js';
import type {FindingDraft, Rule} from '../rule.js';
import type {Tree} from '../tree.js';

const ID = 'needless-delete';
/** The steps after which a child that both specs want should still be there. */
const UPDATES = new Set(['update', 'burst', 'annotate']);
const INPUTS = new Set([...UPDATES, 'create', 'delete']);
/** One takes the steps with their own gaps, and one settles after each. */
const CONTROLS = 2;

/** A fault makes the controller delete what it should keep. The end state may be right, so no comparison shows it. */
export const needlessDelete: Rule = {
  id: ID,
  severity: 'error',
  needs: ['trials', 'writes'],
  explanation: {
    summary: 'A fault makes it delete a child that the spec wants.',
    meaning:
      "Under a fault, the controller deletes a settled child that the current spec wants, and the same steps with no fault don't. The end state may be right, but what the child held is lost. It also fires if, under a fault, the controller removes its finalizer and then makes a child again for the parent that has gone. Pods, Jobs and children with generated names don't count. Nor does a child that the controller replaces when the spec changes, unless it is a StatefulSet or a volume.",
    causes: [
      'A restarted controller fills its cache from an API server that is behind, and acts on an old spec.',
      'The clean-up for a deleted object finds children by name or label, and so takes those of a new object with that name.',
      'After a restart or a failed request, the controller deletes its children to start again.',
      'A reconcile goes on after it has removed the finalizer.',
    ],
    fix: "Before deleting a child, read the parent from the API server and not from the cache, or check that the child records the parent's UID and no later generation. Send the child's UID as a precondition. End the reconcile once the parent is being deleted.",
  },
  observe(store) {
    const periods = new WeakMap<Tree, Period>();
    const failed = new WeakSet<Tree>();
    /** What happens to children with no fault, by their keys. */
    const usual = {deleted: new Set<string>(), replaced: new Set<string>(), renewed: new Set<string>()};
    /** Deletes that an update may explain. They wait for trials of the same steps with no fault. */
    const suspects = new Map<Tree, ChildWrite[]>();
    const controlsBySteps = new Map<string, number>();

    const unexplained = (tree: Tree): ChildWrite[] =>
      (suspects.get(tree) ?? []).filter(({child}) => !usual.deleted.has(child.key));
    const hasControls = (tree: Tree): boolean => (controlsBySteps.get(stepsOf(tree)) ?? 0) >= CONTROLS;

    function learn({inputs, isSettled, wasRestarted, deleted}: Period): void {
      if (wasRestarted || !inputs.every((action) => UPDATES.has(action))) return;
      for (const {child} of deleted.filter(({isFaulted}) => !isFaulted)) {
        usual.deleted.add(child.key);
        if (isSettled && inputs.length === 0) usual.renewed.add(child.key);
      }
    }

    /** With no step but the fault since the tree settled, the same steps with no fault are none at all. */
    function* unprompted(tree: Tree): Iterable<FindingDraft> {
      const period = periods.get(tree);
      if (!period) return;
      learn(period);
      if (!period.isSettled || period.inputs.length > 0) return;
      const isUsual = ({child: {key, object}}: ChildWrite): boolean =>
        usual.renewed.has(key) || (usual.replaced.has(key) && !holdsData(object));
      const needless = period.deleted.filter((each) => each.isFaulted && !isUsual(each));
      if (needless.length === 0) return;
      failed.add(tree);
      yield deletedDraft(tree, needless, 'nothing had changed since it settled');
    }

    function* confirmed(): Iterable<FindingDraft> {
      for (const tree of [...suspects.keys()].filter(hasControls)) {
        const needless = unexplained(tree);
        suspects.delete(tree);
        if (needless.length > 0) yield deletedDraft(tree, needless, 'the same steps with no fault keep it');
      }
    }

    return {
      onStep: (tree, step) => periods.get(tree)?.noteStep(step),
      onChange: ({tree}) => unprompted(tree),
      *onWrite(attempt) {
        const {tree} = attempt;
        const period = periods.get(tree);
        if (!period) return;
        period.noteWrite(attempt);
        const made = period.madeAgain.filter(({isFaulted}) => isFaulted);
        if (made.length > 0) yield madeDraft(tree, made);
        yield* unprompted(tree);
      },
      onController() {
        for (const tree of store.trees.values()) periods.get(tree)?.noteRestart();
      },
      onCheck({tree, entry, assessment, wanted}) {
        const period = periods.get(tree);
        if (period?.isSettled && period.inputs.length > 0 && period.inputs.every((action) => UPDATES.has(action))) {
          // After two updates, a child may have gone with the first and come back with the second.
          if (!tree.faulted && period.inputs.join() === 'update')
            for (const key of period.replaced) usual.replaced.add(key);
          const lost = period.deleted.filter(
            ({child, isFaulted}) => isFaulted && wanted?.some(({key}) => key === child.key),
          );
          if (lost.length > 0) suspects.set(tree, lost);
        }
        const isSettled = entry.at - tree.quietSince >= store.settings.quietMs;
        if (assessment.holds) periods.set(tree, new Period(tree, isSettled, wanted));
        else periods.delete(tree);
      },
      onClose(tree) {
        const isComplete = tree.settledAtStep === inputsOf(tree).length && tree.result.outcome === 'converged';
        if (tree.trial?.purpose === 'control' && isComplete)
          controlsBySteps.set(stepsOf(tree), (controlsBySteps.get(stepsOf(tree)) ?? 0) + 1);
        periods.delete(tree);
        return confirmed();
      },
      onDismissed: (tree) => void suspects.delete(tree),
      hasFailed: (tree) => failed.has(tree),
      needsControls: (tree) => unexplained(tree).length > 0,
      *limits() {
        const [first] = [...suspects.keys()].filter(({trial}) => trial?.purpose === 'scenario').flatMap(unexplained);
        if (!first) return;
        const message = `Under a fault the controller deleted ${first.child.key}, but the same steps with no fault got no verdict, so ${ID} could not be judged. Raise --budget or --timeout.`;
        yield {message, inconclusive: true};
      },
    };
  },
};

function inputsOf({trial}: Tree): JsonMap[] {
  return (trial?.plan?.steps ?? []).filter((step) => Object.keys(step).some((action) => INPUTS.has(action)));
}

/** The same for two trials that differ only in their faults and waits. */
function stepsOf(tree: Tree): string {
  const {target, sample, values} = tree.trial?.plan ?? {};
  return JSON.stringify([target, sample, values, inputsOf(tree)]);
}

/** One cause often affects several children, such as each replica's claim. The finding names the first. */
function draftOf(tree: Tree, writes: ChildWrite[], did: string): FindingDraft {
  const [first, ...others] = writes.toSorted((a, b) => a.attempt.write.seq - b.attempt.write.seq);
  const {child, attempt} = first as ChildWrite;
  return {
    tree,
    object: refOf(child.object),
    message: `${attempt.client.name} ${did}`,
    details:
      others.length > 0 ? [`also ${showList(new Set(others.map((each) => nameOf(each.child.object))))}`] : undefined,
    evidence: writes.map((each) => each.attempt.write.seq),
  };
}

function deletedDraft(tree: Tree, deletes: ChildWrite[], why: string): FindingDraft {
  const draft = draftOf(tree, deletes, `deleted it, though the current spec wants it and ${why}`);
  const wasRecreated = inputsOf(tree).some((step) => 'delete' in step);
  return {
    ...draft,
    key: `${draft.object.kind} ${wasRecreated ? 'of a new parent' : 'deleted'}`,
    advice: wasRecreated
      ? "Before deleting a child, check that it belongs to this very parent, by UID and not by name or label. Send the child's UID as a precondition."
      : 'Before deleting a child, read it and the parent from the API server, not from the cache, and check that the parent no longer wants it.',
  };
}

function madeDraft(tree: Tree, creates: ChildWrite[]): FindingDraft {
  return {
    ...draftOf(tree, creates, 'created it again after it had removed its finalizer, and the parent had gone'),
    key: 'made for a parent that is gone',
    advice: 'End the reconcile once the parent is being deleted: create and update nothing after the clean-up.',
  };
}
