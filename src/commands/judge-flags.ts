import {Flags, type Interfaces} from '@oclif/core';
import {DEFAULT_TIMEOUT_MS, MIN_QUIET_MS, type Settings} from '../history/settings.js';
import {RULE_IDS} from '../judge/rule-ids.js';
import {UserError} from '../user-error.js';
import {durationFlag} from './duration.js';
import {repeatable} from './repeatable.js';

const helpGroup = 'VERDICT';
const rules = {...repeatable, helpGroup, helpValue: 'RULE', delimiter: ','} as const;

export const judgeFlags = {
  timeout: durationFlag({helpGroup, summary: 'How long a change may take to settle (default 30s).'}),
  'quiet-period': durationFlag({helpGroup, summary: 'How long it must then stay settled (default 2s).'}),
  allow: Flags.string({...rules, summary: 'Report this rule, but never fail on it.'}),
  'fail-on': Flags.string({...rules, summary: 'Fail on this rule, though it is only a warning.'}),
  strict: Flags.boolean({helpGroup, summary: 'Fail on every warning.'}),
  'max-conflicts': Flags.integer({
    helpGroup,
    helpValue: 'N',
    min: 0,
    summary: 'Fail on more than this many Conflicts.',
  }),
};

export function settingsOf(flags: Partial<Interfaces.InferredFlags<typeof judgeFlags>>): Settings {
  const {allow, 'fail-on': failOn, strict, 'max-conflicts': maxConflicts} = flags;
  checkRules('--allow', allow);
  checkRules('--fail-on', failOn);
  const both = allow?.find((rule) => failOn?.includes(rule));
  if (both) throw new UserError(`${both} is in both --allow and --fail-on. Leave it out of one.`);
  return {
    timeoutMs: flags.timeout ?? DEFAULT_TIMEOUT_MS,
    quietMs: flags['quiet-period'] ?? MIN_QUIET_MS,
    policy: {allow, failOn, strict, maxConflicts},
  };
}

function checkRules(flag: string, names: string[] = []): void {
  const unknown = names.find((name) => !RULE_IDS.includes(name));
  if (unknown !== undefined)
    throw new UserError(`${flag}: "${unknown}" is no rule. The rules are ${RULE_IDS.join(', ')}.`);
}
