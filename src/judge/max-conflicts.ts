import type {Finding} from '../model/report.js';
import type {JudgeState} from './judge-state.js';
import type {RuleDescription} from './rule.js';

/** It is reported as a rule is, but its flag turns it on and `--allow` does not apply, so it is not in the list of rules. */
export const maxConflicts: RuleDescription = {
  id: 'max-conflicts',
  severity: 'error',
  explanation: {
    summary: 'More Conflicts than `--max-conflicts` allows.',
    meaning:
      "The run had more Conflicts than `--max-conflicts N` allows; without that flag there is no limit. AlreadyExists, the tool's own 409s and those under an injected fault are not counted. If no source sees every 409, a run within the limit is inconclusive.",
    causes: [
      'A change made the controller write more often, or from a staler cache.',
      'The limit is too tight: correct controllers get Conflicts too, and the number varies between runs.',
    ],
    fix: "Read the report's episodes for the contended object and the cause. Patch instead of updating, or write less often. To accept them, raise the limit or leave the flag out: `--allow` doesn't take this name.",
  },
};

export function overConflictLimit({store, run}: JudgeState, conflicts: number | null): Finding[] {
  const allowed = store.settings.policy?.maxConflicts;
  if (allowed === undefined || conflicts === null || conflicts <= allowed) return [];
  const {id: rule, severity} = maxConflicts;
  const message = `${conflicts} Conflicts, where --max-conflicts allows ${allowed}`;
  return [{rule, severity, object: {kind: 'Run', name: run?.subject ?? ''}, message, evidence: []}];
}
