import type {Severity} from '../../src/judge/report.js';
import {controllerCommand, manifest} from '../support/controllers.js';

export interface Entry {
  /** test/controllers/NAME.ts */
  name: string;
  sample: string[];
  vary: string[];
  /** A correct controller has none. */
  flaw?: {scenario: string; rule: string; severity: Severity};
}

const widget = {sample: ['crd.yaml', 'sample.yaml'], vary: ['spec.size=3,5']};
const withNote = {...widget, vary: ['spec.size=3,5', 'spec.note=hello,null']};
const withSecret = {...widget, sample: ['crd.yaml', 'sample-with-secret.yaml']};
const reader = {sample: ['reader-crd.yaml', 'reader.yaml'], vary: ['spec.resource=pods,services']};

const error = (scenario: string, rule: string) => ({flaw: {scenario, rule, severity: 'error' as const}});
const warning = (scenario: string, rule: string) => ({flaw: {scenario, rule, severity: 'warning' as const}});

export const CATALOGUE: Entry[] = [
  {name: 'timestamp-loop', ...widget, ...error('flip', 'hot-loop')},
  {name: 'map-order-loop', ...widget, ...error('flip', 'hot-loop')},
  {name: 'defaults-loop', ...widget, ...error('flip', 'hot-loop')},
  {name: 'noop-loop', ...widget, ...error('flip', 'hot-loop')},
  {name: 'field-fight', ...widget, ...error('flip', 'field-fight')},
  {name: 'retries-stale-copy', ...widget, ...warning('metadata', 'conflict-storm')},
  {name: 'generation-left-behind', ...widget, ...error('flip', 'not-converged')},
  {name: 'generation-ahead', ...widget, ...error('flip', 'path-dependent')},
  {name: 'ready-too-soon', ...widget, ...warning('flip', 'premature-ready')},
  {name: 'drops-when-busy', ...widget, ...error('flip', 'path-dependent')},
  {name: 'compares-old-and-new', ...widget, ...error('missed', 'not-converged')},
  {name: 'add-only-creates', ...widget, ...error('offline', 'path-dependent')},
  {name: 'trusts-child-cache', ...widget, ...error('lag', 'path-dependent')},
  {name: 'filtered-cache', ...widget, ...error('flip', 'write-stuck')},
  {name: 'generate-name-duplicates', ...widget, ...error('lag', 'duplicate-child')},
  {name: 'generate-name-duplicates', ...widget, ...error('lost-reply', 'duplicate-child')},
  {name: 'conflict-is-final', ...widget, ...error('conflict', 'conflict-terminal')},
  {name: 'second-write-skipped', ...widget, ...error('crash', 'path-dependent')},
  {name: 'never-repairs', ...widget, ...error('drift', 'drift-unrepaired')},
  {name: 'repairs-when-poked', ...widget, ...warning('drift', 'drift-unrepaired')},
  {name: 'orphans-child', ...widget, ...error('delete', 'orphaned-child')},
  {name: 'stuck-finalizer', ...widget, ...error('delete', 'stuck-finalizer')},
  {name: 'keyed-by-name', ...widget, ...error('recreate', 'path-dependent')},
  {name: 'copies-input-version', ...withSecret, ...error('metadata', 'metadata-rollout')},
  {name: 'keeps-removed-field', ...withNote, ...error('remove', 'path-dependent')},
  {name: 'unforced-apply', ...widget, ...error('drift', 'write-stuck')},
  {name: 'swallows-conflict', ...widget, ...error('contention', 'conflict-terminal')},
  {name: 'exits-on-error', ...widget, ...error('conflict', 'controller-crashed')},

  {name: 'correct', ...withSecret, vary: withNote.vary},
  {name: 'slow', ...widget},
  {name: 'polling', ...widget},
  {name: 'no-observed-generation', ...widget},
  {name: 'heartbeat', ...widget},
  {name: 'random-token', ...widget},
  {name: 'finalizer', ...widget},
  {name: 'generate-name', ...widget},
  {name: 'revision-counter', ...widget},
  {name: 'cluster-scoped', ...reader},
];

export const FLAWED = CATALOGUE.flatMap(({flaw, ...entry}) => (flaw ? [{...entry, ...flaw}] : []));
export const CORRECT = CATALOGUE.filter(({flaw}) => !flaw);

/** The arguments of kubectl that stress this controller in a sandbox. */
export async function catalogueArgs({name, sample, vary}: Entry, flags: string[]) {
  return [
    'reconcile-stress',
    ...sample.flatMap((file) => ['-f', manifest(file)]),
    ...vary.flatMap((field) => ['--vary', field]),
    ...['--sandbox', '-o', 'json', ...flags],
    ...['--', ...(await controllerCommand(name))],
  ];
}
