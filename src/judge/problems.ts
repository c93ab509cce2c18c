import type {ProblemNotice} from '../model/notice.js';
import type {FindingDraft, Rule} from './rule.js';

export interface Ongoing {
  rule: Rule;
  draft: FindingDraft;
}

/** Says when a fight, a loop or a stuck write begins, and when it stops. */
export class Problems {
  #announced = new Map<string, ProblemNotice>();

  /** `ongoing` is all that is wrong at this moment. */
  take(ongoing: Ongoing[], seq: number, at: number): ProblemNotice[] {
    const before = this.#announced;
    const now = (this.#announced = new Map());
    for (const {rule, draft} of ongoing) {
      const {object, message, details, clients = [], severity = rule.severity, tree} = draft;
      if (ongoing.some((cause) => cause.draft.tree === tree && rule.yieldsTo?.includes(cause.rule.id))) continue;
      const key = [rule.id, object.kind, object.namespace, object.name].join('/');
      const notice = {type: 'problem', seq, at, rule: rule.id, severity, object, clients, message, details} as const;
      now.set(key, before.get(key) ?? {...notice, event: 'began'});
    }
    return [
      ...[...before].flatMap(([key, notice]) => (now.has(key) ? [] : {...notice, seq, at, event: 'stopped' as const})),
      ...[...this.#announced].flatMap(([key, notice]) => (before.has(key) ? [] : notice)),
    ];
  }
}
