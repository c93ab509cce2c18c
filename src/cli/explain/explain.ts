import {nearest} from '../../model/nearest.js';
import {maxConflicts} from '../../judge/max-conflicts.js';
import type {RuleExplanation} from '../../judge/rule.js';
import {RULES} from '../../judge/rules/index.js';
import {UserError} from '../../model/user-error.js';

export interface ExplainedRule extends RuleExplanation {
  id: string;
  severity: string;
}

export const EXPLAINED: readonly ExplainedRule[] = [...RULES, maxConflicts].map(({id, severity, explanation}) => ({
  id,
  ...explanation,
  severity: explanation.alsoWarns ? 'error or warning' : severity,
}));

export function explain(typed: string): ExplainedRule {
  const found = EXPLAINED.find(({id}) => id === typed);
  if (found) return found;
  const ids = EXPLAINED.map(({id}) => id);
  const partial = typed.length < 3 ? [] : ids.filter((id) => id.includes(typed.toLowerCase()));
  const guess = partial.length > 0 ? partial.join('" or "') : nearest(typed, ids);
  const next = guess === undefined ? 'Run "kubectl reconcile explain" to list them.' : `Did you mean "${guess}"?`;
  throw new UserError(`unknown rule "${typed}". ${next}`);
}
