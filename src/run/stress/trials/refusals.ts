import {RUN_LABEL, trialIn} from '../../../cleanup/run-labels.js';
import type {CoverageNote} from '../../../model/entry.js';
import {groupOf, type Metadata, type OwnerReference} from '../../../model/object.js';
import {guessKind} from '../../../model/resource.js';
import type {Address} from '../../../model/write.js';
import {showCount, showList} from '../../../model/words.js';
import type {ResourceType} from '../../../kube/cluster.js';
import {systemClock, type Clock} from '../../../process/clock.js';
import type {Confinement, Refusal} from '../../../tap/confinement.js';
import type {AllowedReferences} from '../reach/allowed-references.js';
import {isCustom} from '../subject/definitions.js';
import type {Attribution} from '../copies/attribution.js';

const MOST_NAMED = 20;
const MOST_KEPT = 10_000;

/** What a refused request was for. `unknown`: the controller tried to change that resource before there was any copy. */
type Purpose = 'user' | 'trial' | 'unknown';

/** Tells the tap which objects are the run's, and keeps what it refused for the report. */
export class Refusals implements Confinement {
  readonly hidden: ReadonlySet<string>;
  /** When the last request was refused. */
  lastAt = -Infinity;
  /** When the last one was refused that a trial may have needed. */
  lastForTrialAt = -Infinity;
  readonly #hiddenUids = new Set<string>();
  /** The actions that were refused, by object. */
  readonly #actions = new Map<string, Set<string>>();
  /** The objects whose refusal left trials with no verdict. */
  readonly #blamed = new Set<string>();
  /** The resources that the controller tried to change before there was any copy. */
  readonly #changedBeforeCopies = new Set<string>();
  #lastUnknown?: {object: string; at: number};
  readonly #createdOnStart = new Set<string>();

  constructor(
    private readonly run: string,
    private readonly attribution: Attribution,
    private readonly targets: ResourceType[],
    private readonly allowed: AllowedReferences,
    private readonly clock: Clock = systemClock,
  ) {
    this.hidden = new Set(targets.map(({resource}) => resource));
  }

  namesRun(text: string): boolean {
    return trialIn(text, this.run) !== undefined || this.attribution.ofText(text) !== undefined;
  }

  hasUid(uid: string): boolean {
    return this.attribution.hasUid(uid);
  }

  owns({uid = '', labels = {}, ownerReferences = []}: Metadata): boolean {
    return (
      labels[RUN_LABEL] === this.run ||
      this.hasUid(uid) ||
      this.namesRun(Object.values(labels).join()) ||
      ownerReferences.some((owner) => this.hasUid(owner.uid) || this.namesRun(owner.name))
    );
  }

  mayRead(resource: string, name: string): boolean {
    return this.allowed.has(resource, name);
  }

  onHidden(uid: string): void {
    this.#hiddenUids.add(uid);
  }

  /** `TrialRecorder` reports those that are created during the trials. */
  onUnlinkedCreate(address: Address): void {
    if (!this.#hasCopies && this.#createdOnStart.size < MOST_KEPT) this.#createdOnStart.add(show(address));
  }

  onRefusal(refusal: Refusal): void {
    const {resource, action} = refusal;
    const object = show(refusal);
    const at = (this.lastAt = this.clock.now());
    if (this.#actions.size < MOST_KEPT && action !== 'get')
      this.#actions.set(object, new Set(this.#actions.get(object)).add(action));
    if (!this.#hasCopies) this.#changedBeforeCopies.add(resource);
    const purpose = this.#purposeOf(refusal);
    if (purpose === 'unknown') this.#lastUnknown = {object, at};
    if (purpose !== 'trial') return;
    this.lastForTrialAt = at;
    if (this.#blamed.size < MOST_KEPT) this.#blamed.add(object);
  }

  /** Whether a refusal may be why a trial that began at `since` has failed. */
  mayExplainFailure(since: number): boolean {
    return Math.max(this.lastForTrialAt, this.#lastUnknown?.at ?? -Infinity) >= since;
  }

  /** Call it when that trial gets no verdict for this reason. The run can then no longer pass. */
  blameForFailure(since: number): void {
    if (this.lastForTrialAt < since && this.#lastUnknown) this.#blamed.add(this.#lastUnknown.object);
  }

  limits(): CoverageNote[] {
    const refused = [...this.#actions].map(([object, actions]) => `${object} (${[...actions].join(', ')})`);
    const notes = [
      this.#hiddenUids.size > 0 &&
        `The controller was not shown ${showCount(this.#hiddenUids.size, 'object')} of yours among the ${showList(this.hidden)}.`,
      refused.length > 0 &&
        `The tap refused the controller's writes to what is not this run's: ${showList(refused, MOST_NAMED)}.`,
      this.#createdOnStart.size > 0 &&
        `On starting, the controller created ${showList(this.#createdOnStart, MOST_NAMED)}, which may outlive the run.`,
    ];
    const limits = notes.flatMap((message): CoverageNote[] => (message ? [{type: 'limit', message}] : []));
    if (this.#blamed.size === 0) return limits;
    const message = `The controller was kept from ${showList(this.#blamed)}, so trials that were under way then were not judged. Give each trial a copy with --with, show it what it only reads with --allow-reference, use --sandbox, or let it change your objects with --unconfined.`;
    return [...limits, {type: 'limit', message, inconclusive: true}];
  }

  get #hasCopies(): boolean {
    return this.attribution.copies.some(({created}) => created.size > 0);
  }

  #purposeOf({resource, name, action, body, owners}: Refusal): Purpose {
    if (this.namesRun(body)) return 'trial';
    const isAllowed =
      this.allowed.has(resource, name) || owners?.some((owner) => this.allowed.has(owner.kind, owner.name));
    if (!isAllowed && (!owners || owners.some((owner) => this.#isOfOperator(owner)))) return 'user';
    // A custom resource is looked up as the owner of a child. A ConfigMap may hold the controller's own settings.
    if (action === 'get')
      return this.targets.some((type) => type.resource === resource && isCustom(type)) ? 'user' : 'unknown';
    return this.#changedBeforeCopies.has(resource) ? 'unknown' : 'trial';
  }

  /** Of the target's kind, or of another custom kind in its API group. */
  #isOfOperator(owner: OwnerReference): boolean {
    return this.targets.some(
      (type) => groupOf(type) === groupOf(owner) && (isCustom(type) || type.kind === owner.kind),
    );
  }
}

function show({resource, namespace, name}: Address): string {
  const where = namespace === undefined ? '' : ` in ${namespace}`;
  return name === undefined ? `${resource}${where}` : `${guessKind(resource)} ${name}${where}`;
}
