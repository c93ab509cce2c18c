import type {KubeObject} from '../../../model/object.js';
import type {Expectation} from '../../../model/trial.js';
import type {Copy} from '../copies/copy.js';
import type {Pace} from '../trials/pace.js';
import type {Trial} from '../trials/trial.js';
import type {Trials} from '../trials/trials.js';
import type {Uptime} from '../trials/uptime.js';
import type {Spec} from '../values/spec.js';

export const HEALTHY: Expectation = {state: 'healthy'};

/** A fresh object that became healthy and quiet. */
interface Reference {
  trial: Trial;
  snapshot: number;
  /** The one taken when it became a reference. */
  firstSnapshot: number;
  /** The trial's last change when the snapshot was taken. */
  asOf: number;
  saysHealthy: boolean;
}

interface ReferencePoolDeps {
  trials: Pick<Trials, 'snapshot' | 'close'>;
  pace: Pick<Pace, 'noteSilence'>;
  uptime: Pick<Uptime, 'since'>;
  timeoutMs: number;
}

/** The references of each spec, and their snapshots. They stay under observation, since a controller may not be done. */
export class ReferencePool {
  readonly #bySpec = new Map<Spec, Reference[]>();

  constructor(private readonly deps: ReferencePoolDeps) {}

  add(spec: Spec, trial: Trial): void {
    const snapshot = this.deps.trials.snapshot(trial);
    const reference = {
      trial,
      snapshot,
      firstSnapshot: snapshot,
      asOf: trial.tree.quietSince,
      saysHealthy: trial.saysHealthy,
    };
    this.#bySpec.set(spec, [...this.#of(spec), reference]);
  }

  /** The caller must close their trials. */
  remove(spec: Spec): void {
    this.#bySpec.delete(spec);
  }

  sizeOf(spec: Spec): number {
    return this.#of(spec).length;
  }

  trialsOf(spec: Spec): Trial[] {
    return this.#of(spec).map(({trial}) => trial);
  }

  get openTrials(): Trial[] {
    return [...this.#bySpec.values()].flat().flatMap(({trial}) => (trial.tree.closed ? [] : trial));
  }

  snapshotsOf(spec: Spec): number[] {
    return this.#of(spec).map((reference) => this.#refreshed(reference).snapshot);
  }

  /** Of the first two references, as they were before the controller had seen any other spec. */
  firstSnapshotsOf(spec: Spec): number[] {
    return this.#of(spec)
      .slice(0, 2)
      .map(({firstSnapshot}) => firstSnapshot);
  }

  /** Whether their status says so, and doesn't merely show no trouble. */
  saysHealthy(spec: Spec): boolean {
    return this.#of(spec).some(({saysHealthy}) => saysHealthy);
  }

  /** The objects of one live reference for each of these specs. */
  liveObjects(specs: Spec[]): KubeObject[] {
    return specs.flatMap((spec) => [...(this.copyOf(spec)?.live.values() ?? [])].map(({object}) => object));
  }

  /** A reference that is still on the cluster, if there is one. */
  copyOf(spec: Spec): Copy | undefined {
    return this.openTrialOf(spec)?.copy;
  }

  openTrialOf(spec: Spec): Trial | undefined {
    return this.trialsOf(spec).find(({tree}) => !tree.closed);
  }

  /** Keeps the snapshots, and removes the objects. */
  async freeze(specs = [...this.#bySpec.keys()]): Promise<void> {
    for (const reference of specs.flatMap((spec) => this.#of(spec)))
      await this.deps.trials.close(this.#refreshed(reference).trial);
  }

  #of(spec: Spec): Reference[] {
    return this.#bySpec.get(spec) ?? [];
  }

  /** A late change shows that the quiet period was too short, and the snapshot too early. */
  #refreshed(reference: Reference): Reference {
    const {trials, pace, uptime, timeoutMs} = this.deps;
    const {trial} = reference;
    const {outputAt = 0, closed} = trial.tree;
    // After a restart it is no longer fresh.
    if (closed || uptime.since > trial.createdAt || outputAt <= reference.asOf || !trial.assess(HEALTHY).holds)
      return reference;
    if (outputAt - trial.createdAt < timeoutMs) pace.noteSilence(trial.tree.longestSilenceMs, true);
    return Object.assign(reference, {snapshot: trials.snapshot(trial), asOf: outputAt});
  }
}
