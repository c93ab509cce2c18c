import {nameOf, uidOf, type KubeObject} from '../../model/object.js';
import type {Change} from '../change.js';
import {AssertionResults, type Settled} from '../expect/assertion-results.js';
import type {Scope} from '../expect/scope.js';
import {canRead, type ObjectStore} from '../object-store.js';
import type {Check, Rule} from '../rule.js';
import {convergenceOf, unfinishedChild} from '../standing.js';
import {isPending} from '../status.js';
import type {Member, Tree} from '../tree.js';
import {isKubectl} from '../writer.js';

/** The user's own assertions find a controller that is wrong in the same way on every path. */
export const expectationFailed: Rule = {
  id: 'expectation-failed',
  severity: 'error',
  yieldsTo: ['controller-crashed', 'write-stuck'],
  needs: ['assertions', 'objects'],
  explanation: {
    summary: 'An `expect` assertion is false on a settled object.',
    meaning:
      "A CEL expression under `expect` in reconcile.yaml is false on a target that has converged and been quiet for `--quiet-period`. `self` is the target, `children` its descendants and `inputs` the other objects given to the run. It is a finding only if it is still false `--timeout` after the last input or drift, and a run that ends sooner is inconclusive. An expression that can't be evaluated, or never was, makes the run inconclusive, unless the field that it misses is one that stress removed.",
    causes: [
      'The controller ignores a field of the spec, or builds a child with the wrong value.',
      'The controller reports Ready before it has finished.',
      'The assertion holds only for the values in the sample, and stress tried others.',
    ],
    fix: 'Compare the values in the finding with the assertion, and fix the one that is wrong. Guard optional fields with `has()`. If the controller had not finished, raise `--timeout`.',
  },
  observe(store, _writes, compile) {
    let compiled: AssertionResults[] | undefined;
    // The settings are not known until the history begins.
    const assertions = (): AssertionResults[] =>
      (compiled ??= (store.settings.expect ?? []).map((each) => new AssertionResults(store, each, compile(each.rule))));
    /** A watch's `--with` objects, by UID. They belong to no target's tree. */
    const sharedInputs = new Map<string, KubeObject>();
    /** For each tree with a drifted child, its last input at that time. */
    const driftedAfter = new WeakMap<Tree, number | undefined>();
    let listedAt = 0;

    function scopeOf(tree: Tree): Scope | undefined {
      const self = tree.liveTarget?.object;
      if (!self || self.metadata.deletionTimestamp !== undefined) return undefined;
      const own = (wanted: Member['role']): KubeObject[] =>
        [...tree.members.values()].flatMap(({role, object}) => (role === wanted ? object : []));
      const shared = [...sharedInputs.values()].filter(({metadata}) => canRead(tree, metadata.namespace));
      return {self, children: own('child'), inputs: [...own('input'), ...shared]};
    }

    function stateOf(tree: Tree, at: number, seq = tree.version): Settled | undefined {
      const scope = scopeOf(tree);
      const drifted = driftedAfter.has(tree) && driftedAfter.get(tree) === tree.inputAt;
      return scope && {tree, scope, at, evidence: [...new Set([tree.target?.seq ?? seq, seq])], drifted};
    }

    function evaluate(tree: Tree, at: number, check?: Check['entry']): void {
      const state = stateOf(tree, at, check?.seq);
      if (state) for (const each of assertions()) each.evaluate({...state, waitedSince: check && at - check.waitedMs});
    }

    return {
      // A watch has no entry that says "settled", so each state is looked at just before it ends.
      beforeObject({at, event, role, since, tree: id, object}) {
        if (assertions().length === 0) return;
        if (event === 'listed') listedAt = at;
        const isComplete = since === undefined && at - listedAt >= store.settings.quietMs;
        const affected = id === undefined ? store.trees.values() : [store.openTree(id)];
        for (const tree of affected) if (isComplete && tree && hasSettled(store, tree, at)) evaluate(tree, at);
        if (id !== undefined || role !== 'input') return;
        if (event === 'deleted' || event === 'released') sharedInputs.delete(uidOf(object));
        else sharedInputs.set(uidOf(object), object);
      },
      onChange(change) {
        if (isDrift(change)) driftedAfter.set(change.tree, change.tree.inputAt);
        for (const each of assertions()) each.recheck(change.tree, scopeOf);
      },
      onCheck(check) {
        if (assertions().length > 0 && showsSettled(store, check)) evaluate(check.tree, check.entry.at, check.entry);
      },
      onOutage({since, scope = ''}) {
        for (const each of assertions()) each.forgetSince(since, scope);
      },
      onClose(tree, at) {
        if (assertions().length > 0 && !store.watchWasDown && endsSettled(store, tree, at)) evaluate(tree, at);
        return assertions().flatMap((each) => each.close(tree, at) ?? []);
      },
      onDismissed(tree) {
        for (const each of assertions()) each.dismiss(tree);
      },
      doubtOf(tree) {
        const child = assertions().length > 0 && tree.result.outcome === 'converged' && unfinishedChild(store, tree);
        const target = tree.liveTarget;
        if (!child || !target) return undefined;
        return `The expect rules were not checked on the last state of ${nameOf(target.object)}, because ${nameOf(child.object)} had not settled: ${store.statusOf(child).message}. Watch for longer.`;
      },
      waitsFor(tree, now) {
        const state = assertions().length > 0 && stateOf(tree, now);
        return !!state && assertions().some((each) => (tree.trial ? each.isUnmet(state.scope) : each.isAwaited(state)));
      },
      limits: () => assertions().flatMap((each) => [...each.limits()]),
    };
  },
};

/** For a watched tree. In a trial, only a check shows that the controller has seen the last step. */
function hasSettled(store: ObjectStore, tree: Tree, now: number): boolean {
  return !tree.trial && !!tree.liveTarget && !convergenceOf(store, tree, now).doubt && !unfinishedChild(store, tree);
}

/** A trial's objects may have changed since its last check, as a fresh object stays until the run ends. */
function endsSettled(store: ObjectStore, tree: Tree, now: number): boolean {
  if (!tree.trial) return hasSettled(store, tree, now);
  const {liveTarget, result, settledAtStep, steps, quietSince} = tree;
  const isChecked = result.outcome === 'converged' && settledAtStep === steps.length;
  const isFinished = !!liveTarget && !isPending(store.statusOf(liveTarget)) && !unfinishedChild(store, tree);
  return isChecked && isFinished && now - quietSince >= store.settings.quietMs;
}

function showsSettled(store: ObjectStore, {tree, entry: {expected, rested, at}, assessment}: Check): boolean {
  return expected.state !== 'gone' && assessment.holds && rested && at - tree.quietSince >= store.settings.quietMs;
}

/** In a watch: a child that someone changed with kubectl, or that was deleted though nothing asked for a new state. */
function isDrift({tree, member, event, writer}: Change): boolean {
  const isUnprompted = event === 'deleted' && tree.inputAt === undefined;
  return !tree.trial && member.role === 'child' && (isKubectl(writer) || isUnprompted);
}
