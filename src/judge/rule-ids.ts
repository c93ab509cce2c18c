import {RULES} from './rules/index.js';

export const RULE_IDS: readonly string[] = RULES.map((rule) => rule.id);
