import pMap from 'p-map';
import type {Judge} from '../../../judge/judge.js';
import type {Copies} from '../copies/copies.js';
import type {Copy} from '../copies/copy.js';
import type {ServerDryRun} from '../copies/server-dry-run.js';
import type {ReferenceMaker} from '../references/reference-maker.js';
import type {ReferencePool} from '../references/reference-pool.js';
import {losesChildren, REFERS_TO_NOTHING} from '../references/refers-to-nothing.js';
import type {Spec} from '../values/spec.js';
import {troubleIn, type Trouble} from './quick-trials.js';

interface GroupReferencesDeps {
  maker: Pick<ReferenceMaker, 'add' | 'needed'>;
  pool: Pick<ReferencePool, 'sizeOf' | 'freeze' | 'snapshotsOf'>;
  judge: Pick<Judge, 'assessor'>;
  serverDryRun: Pick<ServerDryRun, 'refusalOf'>;
  /** A copy that holds nothing, for dry runs. */
  empty: Copy;
  copies: Pick<Copies, 'isSerial'>;
}

/** Makes the references of the specs that a group of changes moves between. */
export class GroupReferences {
  constructor(
    private readonly deps: GroupReferencesDeps,
    private readonly base: Spec,
  ) {}

  async make(...specs: Spec[]): Promise<Trouble | undefined> {
    const {copies} = this.deps;
    const concurrency = copies.isSerial ? 1 : Infinity;
    return (await pMap(specs, (spec) => this.#fill(spec), {concurrency})).find(Boolean);
  }

  async #fill(spec: Spec): Promise<Trouble | undefined> {
    const {maker, pool, serverDryRun, empty} = this.deps;
    const lacking = maker.needed - pool.sizeOf(spec);
    if (spec === this.base) return undefined;
    if (lacking <= 0) return this.#danglingNameIn(spec);
    const refusal = pool.sizeOf(spec) === 0 ? await serverDryRun.refusalOf(empty, spec) : undefined;
    const unusable = refusal ?? (await maker.add(spec, lacking));
    return unusable ? troubleIn(unusable, spec) : this.#danglingNameIn(spec);
  }

  /** A controller with no status has no other way to say that it is waiting for what a name refers to. */
  #danglingNameIn(spec: Spec): Trouble | undefined {
    const {judge, pool} = this.deps;
    const names = spec.changed.filter((field) => field.refers && spec.values.get(field) !== undefined);
    if (names.length === 0) return undefined;
    if (!losesChildren(judge.assessor.effects(pool.snapshotsOf(this.base), pool.snapshotsOf(spec)))) return undefined;
    return {evidence: names.map((field) => spec.show(field)).join(), reason: REFERS_TO_NOTHING};
  }

  /** Removes their objects, which would only keep the controller busy. The snapshots stay. */
  async release(...specs: Spec[]): Promise<void> {
    await this.deps.pool.freeze(specs.filter((spec) => spec !== this.base));
  }
}
