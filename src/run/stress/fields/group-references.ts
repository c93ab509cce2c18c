import pMap from 'p-map';
import type {Copies} from '../copies/copies.js';
import type {Copy} from '../copies/copy.js';
import type {ServerDryRun} from '../copies/server-dry-run.js';
import type {ReferenceMaker} from '../references/reference-maker.js';
import type {ReferencePool} from '../references/reference-pool.js';
import type {Spec} from '../values/spec.js';
import {troubleIn, type Trouble} from './quick-trials.js';

interface GroupReferencesDeps {
  maker: Pick<ReferenceMaker, 'add' | 'needed'>;
  pool: Pick<ReferencePool, 'sizeOf' | 'freeze'>;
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
    if (spec === this.base || lacking <= 0) return undefined;
    const refusal = pool.sizeOf(spec) === 0 ? await serverDryRun.refusalOf(empty, spec) : undefined;
    const unusable = refusal ?? (await maker.add(spec, lacking));
    return unusable && troubleIn(unusable, spec);
  }

  /** Removes their objects, which would only keep the controller busy. The snapshots stay. */
  async release(...specs: Spec[]): Promise<void> {
    await this.deps.pool.freeze(specs.filter((spec) => spec !== this.base));
  }
}
