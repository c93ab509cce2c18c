import pMap from 'p-map';
import type {History} from '../../../model/history.js';
import type {Settings} from '../../../model/settings.js';
import {showList} from '../../../model/words.js';
import type {Write} from '../../../model/write.js';
import {until, type Clock} from '../../../process/clock.js';
import type {Faults} from '../../../tap/faults.js';
import type {Attribution} from '../copies/attribution.js';
import type {Copies} from '../copies/copies.js';
import {Skipped} from '../copies/skipped.js';
import {selectorOf, type ReadSelector} from '../faults/read-selector.js';
import {create, update, wait} from '../plans/step.js';
import type {Cause, KnownRead, KnownWrite, Survey} from '../scenarios/scenario.js';
import type {References} from '../trials/checks.js';
import {NORMAL, type TrialScheduler} from '../trials/trial-scheduler.js';
import type {Trials} from '../trials/trials.js';
import type {Spec} from '../values/spec.js';
import type {SurveyedUpdate} from './updates.js';
import {distinctWrites, workOf} from './writes.js';

/** After the objects are right, how long a last write may yet take. */
const TRAILING_MS = 300;
/** A controller that has deleted a child may poll for it to go, and write nothing for any object meanwhile. */
const AFTER_DELETE_MS = 5000;
const AT_ONCE = 4;
/** After this long no further update is surveyed, so that a slow controller is left with time for its trials. */
const LONGEST_SURVEY_MS = 30_000;

export interface RequestsDeps {
  clock: Clock;
  history: Pick<History, 'listen' | 'append'>;
  settings: Pick<Settings, 'timeoutMs' | 'quietMs'>;
  trials: Pick<Trials, 'open' | 'close'>;
  scheduler: Pick<TrialScheduler, 'enter'>;
  copies: Pick<Copies, 'isSerial' | 'lastWriteAt'>;
  references: Pick<References, 'expectation'>;
  attribution: Pick<Attribution, 'ofWrite'>;
  tap?: {faults: Pick<Faults, 'interceptReads'>};
}

type Requests = Pick<Survey, 'writes' | 'reads'>;

/** Learns the requests that the creation, each update and the deletion bring. */
export async function surveyRequests(
  deps: RequestsDeps,
  base: Spec,
  updates: SurveyedUpdate[],
  fixedNames: ReadonlySet<string>,
): Promise<Requests> {
  const {clock, copies, history} = deps;
  const endsAt = clock.now() + LONGEST_SURVEY_MS;
  const leftOut: Spec[] = [];
  const steps = await pMap(
    updates.length > 0 ? updates : [undefined],
    (surveyed, index) => {
      if (!surveyed || clock.now() < endsAt) return observeOne(deps, base, surveyed, index === 0, fixedNames);
      leftOut.push(surveyed.spec);
      return [];
    },
    {concurrency: copies.isSerial ? 1 : AT_ONCE},
  );
  if (leftOut.length > 0) {
    const message = `There was no time to learn the controller's writes for ${showList(leftOut.map(String))}, so no fault was aimed at them. To aim at one, name it with --vary.`;
    history.append({type: 'limit', message});
  }
  const all = steps.flat();
  return {
    writes: firstOfEach(all, ({writes}) => workOf(writes)).flatMap(({writes}) => writes),
    reads: firstOfEach(
      all.flatMap(({reads}) => reads),
      ({read, after, onDeletion}) => JSON.stringify([read, !after, onDeletion]),
    ),
  };
}

function firstOfEach<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const keys = items.map(keyOf);
  return items.filter((_, index) => keys.indexOf(keys[index] as string) === index);
}

/** Takes one object through an update, and gives the requests of each step. `isFirst` adds the creation and deletion. */
async function observeOne(
  {clock, history, trials, scheduler, copies, references, attribution, tap, settings}: RequestsDeps,
  base: Spec,
  surveyed: SurveyedUpdate | undefined,
  isFirst: boolean,
  fixedNames: ReadonlySet<string>,
): Promise<Requests[]> {
  const trial = trials.open('survey', [create(base), ...(surveyed ? [wait('settled'), update(surveyed.spec)] : [])]);
  const {copy, tree} = trial;
  const written: Write[] = [];
  const read: ReadSelector[] = [];
  let lastDeleteAt = -Infinity;
  history.listen((entry) => {
    if (entry.type !== 'write' || entry.source !== 'tap') return;
    if (entry.verb === 'delete') lastDeleteAt = entry.at;
    if (entry.tree === copy.id) written.push(entry);
  });
  const stopReads = tap?.faults.interceptReads((pending) => {
    if (attribution.ofWrite(pending) === copy) read.push(selectorOf(pending, copy, fixedNames));
    return undefined;
  });

  /** Silence before any reaction may only be a backlog. */
  const hasStopped = (): boolean => {
    const isBusy = tree.reactedAt === undefined && clock.now() - copies.lastWriteAt < settings.quietMs;
    const mayGoOn = isBusy || clock.now() - lastDeleteAt < AFTER_DELETE_MS;
    return trial.isQuiet && (!mayGoOn || trial.idleMs >= 2 * AFTER_DELETE_MS);
  };
  const observe = async (cause: Cause, isRight: () => boolean, act: () => Promise<void>): Promise<Requests> => {
    await scheduler.enter(trial, NORMAL, true);
    await act();
    await until(clock, () => (trial.idleMs >= TRAILING_MS && isRight()) || hasStopped(), settings.timeoutMs);
    const writes: KnownWrite[] = distinctWrites(written.splice(0), copy, fixedNames, cause);
    return {writes, reads: read.splice(0).map((selector): KnownRead => ({read: selector, ...cause}))};
  };
  const isAt = (spec: Spec): boolean => trial.assess(references.expectation(spec)).holds;
  const moveTo = (action: 'create' | 'update', spec: Spec, cause: Cause): Promise<Requests> =>
    observe(
      cause,
      () => isAt(spec),
      () => trial.act(action, `${action} with ${spec.toString()}`, () => copy[action](spec)),
    );
  const deleteTarget = (): Promise<void> =>
    trial.act('delete', 'delete it', () => copy.delete(copy.pathOf(copy.subject.target)));

  const steps: Requests[] = [];
  try {
    const creation = await moveTo('create', base, {});
    if (isFirst) steps.push(creation);
    if (surveyed) steps.push(await moveTo('update', surveyed.spec, {after: surveyed.spec}));
    if (surveyed?.goesBack) {
      const back = await moveTo('update', base, {from: surveyed.spec, after: base});
      // A fault on an update that the controller declines would have nothing to show.
      if (isAt(base)) steps.push(back);
    }
    if (isFirst) steps.push(await observe({from: copy.spec, onDeletion: true}, () => !tree.liveTarget, deleteTarget));
  } catch (error) {
    // The deletion is refused where it would take an object of the user's too.
    if (!(error instanceof Skipped)) throw error;
  } finally {
    stopReads?.();
  }
  await trials.close(trial);
  return steps;
}
