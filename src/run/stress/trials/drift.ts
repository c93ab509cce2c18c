import {isDeepStrictEqual} from 'node:util';
import {pathTo} from '../../../cleanup/inventory.js';
import {nameOf, refOf, uidOf, type Json, type KubeObject} from '../../../model/object.js';
import {formatPath, valueAt, withValue} from '../../../model/path.js';
import type {Settings} from '../../../model/settings.js';
import type {Drift, Expectation} from '../../../model/trial.js';
import {aliased} from '../../../judge/end-state/normalise.js';
import {isDeclared} from '../../../judge/fields.js';
import {isInactive} from '../../../judge/kinds.js';
import {hasCode} from '../../../kube/api-error.js';
import {until, type Clock} from '../../../process/clock.js';
import type {Copy, Live} from '../copies/copy.js';
import {Skipped} from '../copies/skipped.js';
import type {ChildEdit} from '../plans/step.js';
import {mergePatch, type Spec} from '../values/spec.js';
import type {References} from './checks.js';
import type {Pace} from './pace.js';
import type {Restarts} from './restarts.js';
import {leaveMode, NORMAL, type TrialScheduler} from './trial-scheduler.js';
import type {Trial} from './trial.js';
import type {Waiter} from './waiter.js';

const POLL_MS = 5;

interface DriftCheckDeps {
  clock: Clock;
  waiter: Waiter;
  references: Pick<References, 'expectation' | 'addFurther'>;
  restarts: Pick<Restarts, 'isPossible' | 'offline' | 'permit' | 'finish'>;
  scheduler: Pick<TrialScheduler, 'enter' | 'leave' | 'modeChanges'>;
  pace: Pick<Pace, 'quietMs'>;
  settings: Pick<Settings, 'timeoutMs' | 'intent'>;
  fixedNames: ReadonlySet<string>;
  /** Set where the cluster holds objects of the user's. */
  whyEditIsUnsafe?: (child: KubeObject, edited: KubeObject, trial: string) => string | undefined;
}

/** Deletes or edits a child, and finds out what it takes to have it repaired. */
export class DriftCheck {
  constructor(private readonly deps: DriftCheckDeps) {}

  async run(trial: Trial, child: string, edit: ChildEdit | undefined, timeoutMs: number): Promise<void> {
    const {waiter, references, restarts, pace} = this.deps;
    const spec = trial.copy.spec as Spec;
    const enforced = await this.#changeChild(trial, child, edit);
    const prompts: Array<Drift['after']> = restarts.isPossible ? ['wait', 'poke', 'restart'] : ['wait', 'poke'];
    for (const after of prompts) {
      await this.#prompt(trial, after);
      const drift = {child, path: edit && formatPath(edit.path), after};
      const expected = (): Expectation => ({...references.expectation(spec), drift});
      const isLast = after === prompts.at(-1);
      // A warning needn't wait out the timeout three times. An error gets the whole timeout after the last prompt.
      const getsTimeout = after === 'wait' || (isLast && enforced);
      const wait = {expected, mustSettle: true, confirm: () => references.addFurther(spec)};
      const briefMs = Math.min(timeoutMs, 2 * pace.quietMs);
      if (await waiter.waitFor(trial, {...wait, timeoutMs: getsTimeout ? timeoutMs : briefMs, tentative: true})) return;
      const repaired = !trial.assess(expected()).unrepaired;
      // The child was repaired but something else is wrong, or there is nothing left to try.
      if (repaired || isLast)
        return void (await waiter.waitFor(trial, {...wait, timeoutMs: repaired || enforced ? timeoutMs : 0}));
    }
  }

  /** Gives the controller a reason to reconcile the target. */
  async #prompt(trial: Trial, how: Drift['after']): Promise<void> {
    const {scheduler, restarts, clock} = this.deps;
    const {copy} = trial;
    if (how === 'poke') {
      await scheduler.enter(trial);
      const {target} = copy.subject;
      await trial.act('poke', `annotate ${nameOf(target.object)}`, () => copy.annotate(copy.pathOf(target)));
    } else if (how === 'restart') {
      await restarts.permit(trial);
      await scheduler.enter(trial, restarts.offline);
      await trial.act('restart', 'restart the controller', () => leaveMode(scheduler, clock, trial));
      restarts.finish(trial);
    }
  }

  /** Tells whether it would be an error for the controller to leave the change in place. */
  async #changeChild(trial: Trial, child: string, edit: ChildEdit | undefined): Promise<boolean> {
    const {scheduler, clock, settings, fixedNames, whyEditIsUnsafe} = this.deps;
    const {copy} = trial;
    const live = findChild(child, copy, fixedNames);
    if (!live) throw new Skipped(`there is no ${child} to act on`);
    const {object} = live;
    await scheduler.enter(trial, NORMAL, true);
    if (!edit) {
      await trial.act('drift', `once it has settled, delete ${nameOf(object)}`, () => copy.delete(pathTo(live)), true);
      await until(clock, () => copy.live.get(uidOf(object))?.object !== object, settings.timeoutMs, POLL_MS);
      return true;
    }
    const edited = withValue(object, edit.path, editedValue(object, edit));
    const body = mergePatch(object as unknown as Json, edited as unknown as Json);
    if (body === undefined) throw new Skipped(`${child} already has the value to edit in`);
    const harm = whyEditIsUnsafe?.(object, edited, copy.id);
    if (harm !== undefined) throw new Skipped(harm);
    const patch = async (): Promise<void> => {
      const stored = await copy.write('PATCH', pathTo(live), {body});
      // The server drops an unknown field, and a status, without a word. That would look like a repair.
      if (isDeepStrictEqual(valueAt(stored, edit.path), valueAt(object, edit.path)))
        throw new Skipped(`the server ignores an edit to ${formatPath(edit.path)} in ${child}`);
    };
    try {
      const text = `once it has settled, edit ${formatPath(edit.path)} in ${nameOf(object)}`;
      await trial.act('drift', text, patch, true);
    } catch (error) {
      if (hasCode(error, 400, 403, 422)) throw new Skipped(`the server refuses an edit to ${child}`);
      throw error;
    }
    return isDeclared(refOf(object), edit.path, settings.intent?.enforced);
  }
}

function findChild(key: string, {live, naming}: Copy, fixedNames: ReadonlySet<string>): Live | undefined {
  return [...live.values()].find(({role, object}) => {
    const name = aliased(object.metadata.name, naming.aliases);
    const isNamed = key === `${object.kind} ${name}` || (key === `${object.kind} *` && !fixedNames.has(name));
    return role === 'child' && isNamed && !isInactive(object) && object.metadata.deletionTimestamp === undefined;
  });
}

function editedValue(object: KubeObject, {path, value}: ChildEdit): Json {
  const current = valueAt(object, path);
  if (value !== undefined) return value;
  if (typeof current === 'number') return current + 1;
  if (typeof current === 'boolean') return !current;
  return object.kind === 'Secret' ? Buffer.from('drifted').toString('base64') : 'drifted';
}
