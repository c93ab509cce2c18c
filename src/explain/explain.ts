import {nearest} from '../config/nearest.js';
import {RULES} from '../judge/rules/index.js';
import {UserError} from '../user-error.js';
import {EXPLANATIONS, type Explanation} from './explanations.js';

export interface ExplainedRule extends Explanation {
  id: string;
  severity: string;
}

export const EXPLAINED: readonly ExplainedRule[] = Object.entries(EXPLANATIONS).map(([id, text]) => ({
  id,
  ...text,
  severity: text.severity ?? RULES.find((rule) => rule.id === id)?.severity ?? 'error',
}));

export function explain(typed: string): ExplainedRule {
  const found = EXPLAINED.find(({id}) => id === typed);
  if (found) return found;
  const ids = EXPLAINED.map(({id}) => id);
  const partial = typed.length < 3 ? [] : ids.filter((id) => id.includes(typed.toLowerCase()));
  const guess = partial.length > 0 ? partial.join('" or "') : nearest(typed, ids);
  const next = guess === undefined ? 'Run "kubectl reconcile explain" to list them.' : `Did you mean "${guess}"?`;
  throw new UserError(`"${typed}" is no rule. ${next}`);
}
