import {isDeepStrictEqual} from 'node:util';
import pMap from 'p-map';
import type {History} from '../../../model/history.js';
import type {Settings} from '../../../model/settings.js';
import {showList} from '../../../model/words.js';
import type {Budget} from '../plans/budget.js';
import type {Step} from '../plans/step.js';
import {isCreationOnly} from '../references/calibrate.js';
import {FIELDS_SCENARIO} from '../scenarios/fields.js';
import type {FieldTrials} from '../scenarios/scenario.js';
import type {ControllerActivity} from '../trials/controller-activity.js';
import type {CrashRecovery} from '../trials/crash-recovery.js';
import {hangNote} from '../trials/hang-note.js';
import type {Pace} from '../trials/pace.js';
import type {Change} from '../values/change.js';
import type {AllFields} from '../values/derive.js';
import type {Spec} from '../values/spec.js';
import type {GroupReferences} from './group-references.js';
import type {GroupSearch, Suspect} from './group-search.js';
import {groupsOf} from './groups.js';
import type {IgnoredFields} from './ignored-fields.js';
import {oneUpdate, type QuickTrials} from './quick-trials.js';
import {screen, type ScreenDeps} from './screen.js';

/** Most of them are only waiting. The scheduler bounds how many objects the controller has to work on. */
const GROUPS_AT_ONCE = 6;
const SHOWN_AGAIN = 4;

export interface TryFieldsDeps extends ScreenDeps {
  search: GroupSearch;
  references: GroupReferences;
  ignored: IgnoredFields;
  quick: QuickTrials;
  crashes: Pick<CrashRecovery, 'beside' | 'count' | 'onHang'>;
  activity: Pick<ControllerActivity, 'lastLine'>;
  checkCarriedState: () => Promise<boolean>;
  pace: Pick<Pace, 'isBrief' | 'endBrief'>;
  history: Pick<History, 'append'>;
  budget: Pick<Budget, 'hasRoomForFields' | 'hasRoomForFieldDepth'>;
  settings: Pick<Settings, 'intent' | 'timeoutMs'>;
}

/** Sets, changes and removes every field, many at a time. The `usable` specs have their own trials in the other scenarios. */
export async function tryFields(deps: TryFieldsDeps, base: Spec, all: AllFields, usable: Spec[]): Promise<FieldTrials> {
  const {search, references, results, ignored, quick, copies, pace, history, budget, settings} = deps;
  const variants = usable.filter(({lacksField}) => !lacksField);
  const main = new Set(variants.flatMap(({field}) => (field ? base.nameOf(field) : [])));
  const isMain = ({field, needs, isFurther}: Change): boolean =>
    main.has(base.nameOf(field)) && needs.length === 0 && !isFurther;
  results.noteUpdated(all.changes.filter(isMain));
  for (const change of all.changes)
    if (isCreationOnly(change.field, settings.intent)) results.drop(change, 'it applies only at creation');

  await references.release(...usable);
  pace.isBrief = true;
  deps.crashes.onHang = () => noteHang(deps);
  const others = all.changes.filter((change) => !isMain(change));
  const [first, further] = [others.filter(({isFurther}) => !isFurther), others.filter(({isFurther}) => isFurther)];
  const updateWith = async (changes: Change[]): Promise<void> => {
    const groups = groupsOf(changes.filter((change) => results.isUsable(change)));
    await pMap(groups, (group) => search.try(group), {concurrency: copies.isSerial ? 1 : GROUPS_AT_ONCE});
    await search.trace();
  };
  const screened = await screen(deps, base, first);
  // Before any update, since what is carried over would make every comparison with the sample fail.
  const isCarried = await findCarriedState(deps, [...screened.slice(0, SHOWN_AGAIN), ...variants]);
  // A missing part is what most often crashes a controller, and one fresh object shows it.
  await screen(deps, base, further.filter(leavesPartOut));
  await updateWith(first);
  await screen(
    deps,
    base,
    further.filter((change) => !leavesPartOut(change)),
  );
  await updateWith(further);
  for (const entry of results.entries(new Set([...main, ...ignored.names]))) history.append(entry);
  if (quick.count === 0 && budget.hasRoomForFields)
    history.append({
      type: 'scenario',
      name: FIELDS_SCENARIO,
      skipped: 'the other scenarios try every value that can be used',
    });

  const distinct = search.suspects.filter(
    ({where}, index, all) => all.findIndex((each) => each.where === where) === index,
  );
  const alike = search.suspects.filter((each) => !distinct.includes(each)).map(({from, to}) => oneUpdate(from, to));
  const suspects = await stepsOf(deps, distinct);
  if (!isCarried && budget.hasRoomForFieldDepth) await findCarriedState(deps, []);
  pace.endBrief();
  deps.crashes.onHang = undefined;
  const isFollowed = (spec: Spec): boolean => !search.suspects.some(({to}) => to === spec);
  const oneWay = [...search.usable].flatMap(([[change], spec]) =>
    change?.isOneWay && change.needs.length === 0 && results.isUsable(change) && isFollowed(spec) ? spec : [],
  );
  return {suspects, alike, singles: search.singles, oneWay};
}

function noteHang({results, history, activity, settings}: TryFieldsDeps): void {
  const names = showList(results.dropDoubtful('the controller stopped reacting some time after it'));
  history.append(
    hangNote(settings.timeoutMs, activity.lastLine, names && `The made-up values of ${names} were not tried again.`),
  );
}

function leavesPartOut({value}: Change): boolean {
  return value === undefined || isDeepStrictEqual(value, {});
}

/** `shown` are specs that the controller has had. A crash has cleared whatever it had kept from them, so they are made again. */
async function findCarriedState(deps: TryFieldsDeps, shown: Spec[]): Promise<boolean> {
  const {crashes, quick, copies} = deps;
  const isCarried = await crashes.beside(async () => {
    const specs = crashes.count === 0 ? [] : shown;
    await pMap(specs, (spec) => quick.create(spec, true), {concurrency: copies.isSerial ? 1 : Infinity});
    return deps.checkCarriedState();
  });
  return isCarried === true;
}

/** If there is time, the first suspect with each symptom is also run on the sample itself, so that its finding has the fewest values. */
async function stepsOf({references, crashes, copies, budget}: TryFieldsDeps, suspects: Suspect[]): Promise<Step[][]> {
  const simplest = new Map(suspects.toReversed().map(({symptom, alone}) => [symptom, alone]));
  const withReferences = async ([from, to]: [Spec, Spec]): Promise<Step[][]> => {
    const trouble = await crashes.beside(() => references.make(to));
    return trouble === undefined ? [oneUpdate(from, to)] : [];
  };
  const updates = (budget.hasRoomForFieldDepth ? [...simplest.values()] : []).filter((alone) => alone !== undefined);
  const plain = await pMap(updates, withReferences, {concurrency: copies.isSerial ? 1 : Infinity});
  return [...plain.flat(), ...suspects.map(({from, to}) => oneUpdate(from, to))];
}
