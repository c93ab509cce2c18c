import type {History} from '../../../model/history.js';
import type {Judge} from '../../../judge/judge.js';
import {namesakeOf} from '../../../judge/namesake.js';
import type {ReferencePool} from '../references/reference-pool.js';
import {specWith, type Change} from '../values/change.js';
import {isInUse} from '../values/field-results.js';
import type {Spec} from '../values/spec.js';
import type {GroupReferences} from './group-references.js';

interface IgnoredFieldsDeps {
  references: GroupReferences;
  pool: Pick<ReferencePool, 'snapshotsOf' | 'openTrialOf'>;
  judge: Pick<Judge, 'assessor'>;
  history: Pick<History, 'append'>;
}

/** Finds the fields of a group that change nothing. Only those that `field-ignored` would report are worth objects of their own. */
export class IgnoredFields {
  readonly names = new Set<string>();

  constructor(
    private readonly deps: IgnoredFieldsDeps,
    private readonly base: Spec,
  ) {}

  /** `spec` has all the group's changes, and a live reference. */
  candidatesIn(group: Change[], spec: Spec): Change[] {
    const tree = this.deps.pool.openTrialOf(spec)?.tree;
    return group.filter(({field, needs, isFurther}) => {
      const isTurnedOn = needs.length > 0 || isInUse(field);
      return tree && isTurnedOn && !isFurther && namesakeOf(tree, field.path) !== undefined;
    });
  }

  /** The change is tried by itself, since another in its group may have overridden it. */
  async check(change: Change, shownBy: Spec): Promise<void> {
    const {references, pool, judge, history} = this.deps;
    const {base} = this;
    const [before, after] = [specWith(base, [change], []), specWith(base, [change], [change])];
    const isUnusable = await references.make(after, before);
    const effects = isUnusable ? undefined : judge.assessor.effects(pool.snapshotsOf(before), pool.snapshotsOf(after));
    await references.release(before, after);
    const trial = pool.openTrialOf(shownBy)?.copy.id;
    if (effects?.length !== 0) return;
    const field = base.nameOf(change.field);
    this.names.add(field);
    history.append({
      type: 'field',
      field,
      outcome: 'no-effect',
      values: [before, after].map((spec) => spec.show(change.field)),
      trial,
    });
  }
}
