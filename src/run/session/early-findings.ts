import type {History} from '../../model/history.js';
import {failsRun} from '../../judge/findings.js';
import type {Judge} from '../../judge/judge.js';
import type {Progress} from '../../model/progress.js';

const MOST_SHOWN = 20;

/** Mentions a stress run's first findings as they are found. The report has them in full, and may differ. */
export function showFindingsEarly(history: History, judge: Judge, progress: Progress): void {
  const shown = new Set<string>();
  let seenDrafts = 0;
  history.listen((entry) => {
    // Only at its end is it known whether a trial counts.
    if (entry.type !== 'trial-end' || judge.findings.filed === seenDrafts) return;
    const {policy} = judge.store.settings;
    const all = judge.findings.merge(policy, undefined);
    const ended = all.filter(({trees}) => trees.some(({closed}) => closed));
    if (ended.length === all.length) seenDrafts = judge.findings.filed;
    for (const {finding, key} of ended) {
      const {rule, severity, object, message} = finding;
      const name = severity === 'error' ? key : rule;
      if (shown.has(name)) continue;
      shown.add(name);
      if (shown.size === MOST_SHOWN + 1) progress.note('Found more. The report counts them all.');
      if (shown.size > MOST_SHOWN) return;
      progress.note(
        `Found ${failsRun(finding, policy) ? 'an error' : 'a warning'}, ${rule}, on ${object.kind} ${object.name}: ${message}`,
      );
    }
  });
}
