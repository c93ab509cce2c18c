import type {Entry} from '../../history/entry.js';

const NEEDS: Array<{entry: Entry['type']; rules: string[]; why: string}> = [
  {
    entry: 'check',
    rules: ['path-dependent', 'duplicate-child', 'orphaned-child', 'stuck-finalizer', 'drift-unrepaired'],
    why: 'Only reconcile-stress can show this.',
  },
  {
    entry: 'object',
    rules: ['not-converged', 'conflict-terminal', 'field-fight', 'metadata-rollout', 'stale-write', 'premature-ready'],
    why: "The evidence holds no object's state. Add a recording.",
  },
  {
    entry: 'write',
    rules: ['write-stuck', 'conflict-terminal', 'conflict-storm', 'overlapping-writes'],
    why: 'No write request was seen. They come from "-- COMMAND" or an audit log.',
  },
  {entry: 'controller', rules: ['controller-crashed'], why: 'The controller was not started with "-- COMMAND".'},
];

/** A rule that was given nothing to read has not passed. */
export function whyUnjudged(rule: string, seen: ReadonlySet<Entry['type']>): string | undefined {
  return NEEDS.find(({entry, rules}) => rules.includes(rule) && !seen.has(entry))?.why;
}
