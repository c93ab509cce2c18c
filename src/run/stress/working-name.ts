import {nameOf} from '../../model/object.js';
import {ApiError} from '../../kube/api-error.js';
import type {Cluster} from '../../kube/cluster.js';
import {until} from '../../process/clock.js';
import {holderOfName, nameInUse} from './cluster/singletons.js';
import type {Copies} from './copies/copies.js';
import {NameTaken} from './copies/name-taken.js';
import type {Outline} from './outline.js';
import {create} from './plans/step.js';
import {confine} from './reach/confine.js';
import {isCustom} from './subject/definitions.js';
import type {Subject} from './subject/subject.js';
import type {Trial} from './trials/trial.js';
import type {Unjudged} from './trials/unjudged.js';
import {Spec} from './values/spec.js';
import {wireTarget, type TargetInputs} from './wire-target.js';

/** How many quiet periods a renamed copy gets before the sample's own name is tried, and again after that has worked. */
const QUIET_PERIODS = 2;

/** How far the controller has gone with an object. `answered`: it may only have said that it won't serve it. */
const SERVICE = {ignored: 0, answered: 1, served: 2};

interface NamingDeps {
  inputs: TargetInputs;
  outline: Outline;
  cluster: Cluster;
  /** The namespace of copies that have none of their own. */
  home: string;
  copiesOf: (subject: Subject) => Copies;
}

/**
 * Before `stress`, marks the subject as a singleton if the controller serves it only under the sample's own name. That
 * name is never tried while an object has it.
 */
export async function stressUnderWorkingName(
  deps: NamingDeps,
  stress: () => Promise<Unjudged | undefined>,
): Promise<Unjudged | undefined> {
  const {inputs, outline, cluster, home} = deps;
  const {subject} = outline;
  const {copies, history, surroundings, isSandbox} = inputs;
  const hasWork = outline.scenarios.some(({skipped}) => skipped === undefined);
  if (copies.layout === 'scratch' || !isCustom(subject.target.type) || !hasWork) return stress();

  const holder = await holderOfName(cluster, subject, home);
  if (holder && subject.isSingleton) throw nameInUse(holder, 'The server accepts no other name', isSandbox);
  if (holder) {
    const unjudged = await stress();
    if (!unjudged || hasHadOutput(inputs, subject)) return unjudged;
    const cause = 'No controller reacted to a copy with another name. If one is running, it serves only that name';
    history.append({type: 'limit', message: nameInUse(holder, cause, isSandbox).message, inconclusive: true});
    return unjudged;
  }
  if (!subject.isSingleton && !(await servesOnlyOwnName(deps))) return stress();
  subject.isSingleton = true;
  // Whatever names the target is no longer renamed, so it could now name an object of the user's.
  if (surroundings) confine([outline], surroundings);
  const compared = isSandbox ? 'what it owns, or what has its name,' : 'what it owns';
  const message = `${nameOf(subject.target.object)} works only under that name, so its trials ran one at a time. Only ${compared} was compared.`;
  history.append({type: 'limit', message});
  return stress();
}

function hasHadOutput({attribution, judge}: TargetInputs, subject: Subject): boolean {
  return attribution.copies.some(
    (copy) => copy.subject === subject && judge.store.trees.get(copy.id)?.outputAt !== undefined,
  );
}

/** Compares two probe objects. The renamed one is the older, so a controller that is merely slow gets to it first. */
async function servesOnlyOwnName({inputs, outline, copiesOf}: NamingDeps): Promise<boolean> {
  const {clock, settings, surroundings, isSandbox} = inputs;
  const {subject, base} = outline;
  const patienceMs = Math.min(QUIET_PERIODS * settings.quietMs, settings.timeoutMs);
  const closing: Array<() => Promise<void>> = [];
  const send = async (isSingleton: boolean): Promise<Trial> => {
    const copies = copiesOf({...subject, isSingleton});
    // Their children may have fixed names, so they must be gone before the first fresh object comes.
    copies.makeSerial();
    const {trials} = wireTarget({...inputs, copies}, outline);
    const trial = trials.open('canary', [create(base)]);
    closing.push(() => trials.close(trial, {skipped: 'it only tried a name', excused: true}));
    await trial.create(base);
    return trial;
  };
  const compare = async (): Promise<boolean> => {
    const renamed = await send(false);
    const isServed = (): boolean => serviceOf(renamed) === SERVICE.served;
    // On a real cluster the sample's name may mean something, so a slow controller gets longer before that is used.
    if (await until(clock, isServed, isSandbox ? patienceMs : Math.max(patienceMs, settings.timeoutMs / 2))) {
      // A deletion in the middle of a reconcile is for the scenarios to try.
      await until(clock, () => renamed.isQuiet, patienceMs);
      return false;
    }
    if (surroundings) confine([withSubject(outline, {...subject, isSingleton: true})], surroundings);
    const own = await send(true);
    const isAhead = (): boolean => serviceOf(own) > serviceOf(renamed);
    await until(clock, () => isServed() || isAhead() || (serviceOf(own) > 0 && own.isQuiet), settings.timeoutMs);
    return isAhead() && !(await until(clock, () => !isAhead(), patienceMs));
  };
  // If the server refuses the sample, the dry run that comes next says so.
  const isSingleton = await compare().catch((error: unknown) => {
    if (error instanceof ApiError || error instanceof NameTaken) return false;
    throw error;
  });
  await Promise.all(closing.map((close) => close()));
  return isSingleton;
}

function withSubject(outline: Outline, subject: Subject): Outline {
  return {...outline, subject, base: new Spec(subject, outline.base.values), variants: [], removals: []};
}

function serviceOf({tree, saysHealthy}: Trial): number {
  if (saysHealthy || tree.children().length > 0) return SERVICE.served;
  return tree.outputAt === undefined ? SERVICE.ignored : SERVICE.answered;
}
