import pMap from 'p-map';
import type {History} from '../../../model/history.js';
import {refOf, type KubeObject} from '../../../model/object.js';
import type {Settings} from '../../../model/settings.js';
import {showDuration, showList} from '../../../model/words.js';
import type {Difference} from '../../../judge/end-state/compare.js';
import {isAmong, isDeclared} from '../../../judge/fields.js';
import type {Judge} from '../../../judge/judge.js';
import {knownKind} from '../../../judge/kinds.js';
import {hasCode} from '../../../kube/api-error.js';
import {until, type Clock} from '../../../process/clock.js';
import type {Copies} from '../copies/copies.js';
import type {Copy} from '../copies/copy.js';
import type {ServerDryRun} from '../copies/server-dry-run.js';
import type {Budget} from '../plans/budget.js';
import {CRASHED, CRASHES, type CrashRecovery} from '../trials/crash-recovery.js';
import {drain} from '../trials/drain.js';
import type {Pace} from '../trials/pace.js';
import type {Trial} from '../trials/trial.js';
import {fieldResults} from '../values/field-results.js';
import type {Spec} from '../values/spec.js';
import type {Unusable} from './diagnosis.js';
import type {ReferenceMaker} from './reference-maker.js';
import type {ReferencePool} from './reference-pool.js';
import {losesChildren, REFERS_TO_NOTHING} from './refers-to-nothing.js';
import {effectsAtAnyTime, isScheduled} from './scheduled.js';
import type {Walks} from './walks.js';
import type {Field} from '../values/vary.js';

/** Most of these are only waiting out the quiet period. The scheduler bounds how many the controller has to work on. */
const SPECS_AT_ONCE = 8;
/** So many get references however slow the controller is, where other trials cover the rest. */
const LEAST_MAIN_SPECS = 5;
/** A controller whose first object is healthy this soon has time for every main field's references. */
const QUICK_MS = 500;
const STALLED_QUIET_PERIODS = 3;
const SERIAL_WALKS = 3;
const EFFECT_POLL_MS = 500;

interface CalibrateDeps {
  maker: Pick<ReferenceMaker, 'createFresh' | 'add' | 'recheck' | 'needed'>;
  crashes: Pick<CrashRecovery, 'beside' | 'alone'>;
  pool: Pick<ReferencePool, 'sizeOf' | 'snapshotsOf' | 'copyOf' | 'liveObjects'>;
  walks: Pick<Walks, 'walk'>;
  serverDryRun: ServerDryRun;
  copies: Pick<Copies, 'layout' | 'isSerial' | 'makeSerial' | 'hasUnattributed' | 'lastWriteAt'>;
  pace: Pace;
  clock: Clock;
  history: Pick<History, 'append'>;
  judge: Pick<Judge, 'assessor'>;
  budget: Pick<Budget, 'hasRoomForValue' | 'hasRoomForMainField'>;
  /** The scenario `fields` will try whatever there is no time for here. */
  triesAllFields: boolean;
  settings: Pick<Settings, 'timeoutMs' | 'intent'>;
}

/**
 * Makes the references, and learns the controller's pace from them. Gives the specs that can be updated to, those with a
 * visible effect first, or why there is nothing to judge against. `isPlanned`: the user's plans need no spec to update to.
 */
export async function calibrate(
  deps: CalibrateDeps,
  base: Spec,
  candidates: Spec[],
  isPlanned: boolean,
): Promise<Spec[] | Pick<Unusable, 'message'>> {
  const {maker, pool, walks, serverDryRun, copies, pace, clock, history, judge, budget, settings} = deps;
  const {timeoutMs} = settings;
  const {dropped} = serverDryRun;
  const postponed = new Set<Spec>();
  const left = (): Spec[] => candidates.filter((spec) => !dropped.has(spec) && !postponed.has(spec));
  for (const spec of candidates)
    if (spec.fieldsChangedFrom(base).some((field) => isCreationOnly(field, settings.intent)))
      dropped.set(spec, 'it applies only at creation');

  // A controller may delete an object that has done its job. `Diagnosis` reports that.
  const dryRun = (copy: Copy, spec: Spec): Promise<void> =>
    serverDryRun.update(copy, spec).catch((error: unknown) => {
      if (!hasCode(error, 404)) throw error;
    });

  const first = await maker.createFresh(base);
  for (const spec of left()) await dryRun(first.copy, spec);
  const isHealthy = await observeFirst(deps, first);
  const baseAdded = maker.add(base, maker.needed, first);
  baseAdded.catch(() => {});
  // Before any generated value, which the controller might carry over to them, or crash on.
  const isDerived = candidates.some(({field}) => field?.guessed) && !isPlanned;
  const early = isHealthy && !copies.isSerial && !isDerived ? undefined : await baseAdded;
  if (early) return early;
  pace.alone.children = first.tree.children().length;

  /** Why values that the user gave can't be used. */
  const doubts: string[] = [];
  const addReferences = async (spec: Spec, index: number): Promise<void> => {
    if (deps.triesAllFields && index >= LEAST_MAIN_SPECS && !budget.hasRoomForMainField)
      return void postponed.add(spec);
    if (spec.isGuess && !budget.hasRoomForValue) return void dropped.set(spec, 'the budget had no time for it');
    const add = (): Promise<Unusable | undefined> => maker.add(spec, maker.needed - pool.sizeOf(spec));
    const unusable = await (isDerived ? addSurviving(deps, spec, add) : add());
    if (!unusable) return;
    dropped.set(spec, unusable.brief);
    if (!spec.isGuess) doubts.push(unusable.message);
  };
  const isQuick = isHealthy && pace.alone.healthyMs < QUICK_MS;
  const atOnce = deps.triesAllFields ? (isQuick ? 2 * SPECS_AT_ONCE : LEAST_MAIN_SPECS) : SPECS_AT_ONCE;
  await pMap(left(), addReferences, {concurrency: copies.isSerial ? 1 : atOnce});
  const baseUnusable = await baseAdded;
  if (baseUnusable) return baseUnusable;
  // Only now: where the base is unusable too, they would repeat its reason.
  for (const message of doubts) history.append({type: 'limit', message, inconclusive: true});
  await drain(clock, pace, copies, timeoutMs);
  for (const spec of left()) {
    const unusable = await maker.recheck(spec);
    if (unusable) dropped.set(spec, unusable.brief);
    const copy = pool.copyOf(spec);
    if (copy) await dryRun(copy, spec);
  }

  const effectsOf = (spec: Spec): Difference[] =>
    judge.assessor.effects(pool.snapshotsOf(base), pool.snapshotsOf(spec));
  const live = (): KubeObject[] => pool.liveObjects([base, ...left()]);
  const hasEffect = (spec: Spec): boolean => effectsAtAnyTime(effectsOf(spec), live()).length > 0;
  // A controller with no status has no other way to say that it is waiting for what the name refers to.
  for (const spec of left()) {
    if (spec.field?.refers && losesChildren(effectsOf(spec))) dropped.set(spec, REFERS_TO_NOTHING);
  }
  const usable = left();
  // A controller may do the part that shows the spec well after the rest.
  await until(
    clock,
    () => usable.some(hasEffect),
    copies.isSerial || usable.length === 0 ? 0 : timeoutMs,
    EFFECT_POLL_MS,
  );
  const effective = usable.filter(hasEffect);
  for (const result of fieldResults(base, usable, effective, dropped, (spec) => pool.copyOf(spec)?.id))
    history.append(result);
  if (effective.length === 0 && !isPlanned) {
    if (doubts.length > 0) return [];
    const tried =
      usable.length > 0
        ? `Varying ${showList(fieldsOf(usable))} changed nothing that can be seen${live().some(isScheduled) ? ' but children that come on a schedule' : ''}${copies.isSerial ? '' : ` within ${showDuration(timeoutMs)}`}`
        : 'No field can be updated';
    return {
      message: `${tried}, so a stale end state would look like a right one. Pass --vary with a field that the controller acts on at once, and not only on a schedule.`,
    };
  }
  if (copies.isSerial) for (const spec of effective.slice(0, SERIAL_WALKS)) await walks.walk(spec);
  return [...effective, ...usable.filter((spec) => !effective.includes(spec))];
}

/** A value that crashes the controller, with no other under way, is unusable. */
async function addSurviving(
  {crashes, history}: CalibrateDeps,
  spec: Spec,
  add: () => Promise<Unusable | undefined>,
): Promise<Unusable | undefined> {
  const beside = await crashes.beside(add, (given) => given === spec);
  const alone = beside === CRASHED ? await crashes.alone((attempt) => attempt(add)) : beside;
  if (alone !== CRASHED) return alone;
  history.append({type: 'crash-cause', spec: spec.toString()});
  return {brief: CRASHES, message: CRASHES};
}

/** Times the first fresh object, and sees whether others might collide with it. Tells whether it soon became healthy. */
async function observeFirst(
  {copies, pace, clock, settings: {timeoutMs}}: CalibrateDeps,
  first: Trial,
): Promise<boolean> {
  const {tree} = first;
  const {layout} = copies;
  const isHealthy = (): boolean => first.assess({state: 'healthy'}).holds;
  const hasStalled = (): boolean => tree.outputAt !== undefined && first.idleMs > STALLED_QUIET_PERIODS * pace.quietMs;
  await until(clock, () => isHealthy() || hasStalled(), timeoutMs);
  pace.alone = {
    silenceMs: tree.outputAt === undefined ? timeoutMs : tree.longestSilenceMs,
    healthyMs: Math.max(0, (tree.outputAt ?? 0) - first.createdAt),
    children: 0,
  };
  pace.noteSilence(tree.longestSilenceMs, true);
  if (isHealthy() && layout === 'scratch' && !mayCollide(first)) return true;
  await until(clock, () => first.isQuiet, timeoutMs);
  if (mayCollide(first) || (layout !== 'scratch' && copies.hasUnattributed)) copies.makeSerial();
  return isHealthy() && first.isQuiet;
}

function fieldsOf(specs: Spec[]): string[] {
  return [...new Set(specs.flatMap((spec) => (spec.field ? spec.nameOf(spec.field) : [])))];
}

export function isCreationOnly({of, path}: Field, intent: Settings['intent']): boolean {
  return isDeclared(refOf(of.object), path, intent?.creationOnly) || isAmong(path, knownKind(of.object).creationOnly);
}

/** Whether it made something whose name the next copy would want too. */
function mayCollide({copy}: Trial): boolean {
  return [...copy.live.values()].some(({object: {metadata}}) => {
    return metadata.generateName === undefined && !`${metadata.namespace}/${metadata.name}`.includes(copy.id);
  });
}
