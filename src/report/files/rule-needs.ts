import type {Need} from '../../judge/rule.js';
import {RULES} from '../../judge/rules/index.js';
import type {Entry} from '../../model/entry.js';
import type {Settings} from '../../model/settings.js';

const WHY_SKIPPED: Record<Need, string> = {
  trials: 'Only reconcile-stress can show this.',
  objects: "The evidence holds no object's state. Add a recording.",
  writes: 'No write request was seen. They come from "-- COMMAND" or an audit log.',
  controller: 'The controller was not started with "-- COMMAND".',
  assertions: 'reconcile.yaml has no "expect" assertions.',
  upgrade: 'No upgrade was made. Pass --upgrade-from COMMAND.',
};

/** Why a rule had nothing to check in this run, if so. Such a rule is skipped, not passed. */
export function whyUnjudged(
  id: string,
  seen: ReadonlySet<Entry['type'] | 'upgrade'>,
  settings?: Settings,
): string | undefined {
  const has: Record<Need, boolean> = {
    trials: seen.has('check'),
    objects: seen.has('object'),
    writes: seen.has('write'),
    controller: seen.has('controller'),
    assertions: Boolean(settings?.expect?.length),
    upgrade: seen.has('upgrade'),
  };
  const missing = RULES.find((rule) => rule.id === id)?.needs.find((need) => !has[need]);
  return missing && WHY_SKIPPED[missing];
}
