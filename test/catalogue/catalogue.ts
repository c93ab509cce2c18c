import type {Severity} from '../../src/model/report.js';
import {controllerCommand, manifest} from '../support/controllers.js';

export interface Entry {
  /** test/controllers/NAME.ts */
  name: string;
  sample: string[];
  vary: string[];
  /** A correct controller has none. */
  flaw?: Flaw;
}

interface Flaw {
  scenario: string;
  rule: string;
  severity: Severity;
  /** The other findings of that scenario, as `SEVERITY RULE`. */
  also?: string[];
  /** Findings that are true of it too, and that a race decides. */
  sometimes?: string[];
  /** The correct controller that makes the write which its plan aims at, if `correct` doesn't. */
  corrected?: string;
}

const widget = {sample: ['crd.yaml', 'sample.yaml'], vary: ['spec.size=3,5']};
const withNote = {...widget, vary: ['spec.size=3,5', 'spec.note=hello,null']};
const withSecret = {...widget, sample: ['crd.yaml', 'sample-with-secret.yaml']};
const reader = {sample: ['reader-crd.yaml', 'reader.yaml'], vary: ['spec.resource=pods,services']};

const flaw =
  (severity: Severity) =>
  (scenario: string, rule: string, more: Partial<Flaw> = {}) => ({flaw: {scenario, rule, severity, ...more}});
const [error, warning] = [flaw('error'), flaw('warning')];
/** A child that never stops changing may be changing when the status says Ready. */
const loop = {sometimes: ['warning premature-ready']};
/** Whether its last write before it stops is answered with a 409 depends on its cache. */
const stopsOn409 = {sometimes: ['error conflict-terminal']};

const CATALOGUE: Entry[] = [
  {name: 'timestamp-loop', ...widget, ...error('flip', 'hot-loop')},
  {name: 'map-order-loop', ...widget, ...error('flip', 'hot-loop', loop)},
  {name: 'defaults-loop', ...widget, ...error('flip', 'hot-loop', loop)},
  {name: 'noop-loop', ...widget, ...error('flip', 'hot-loop')},
  {name: 'field-fight', ...widget, ...error('flip', 'field-fight', loop)},
  {name: 'retries-stale-copy', ...widget, ...warning('metadata', 'conflict-storm')},
  {name: 'generation-left-behind', ...widget, ...error('flip', 'not-converged')},
  {name: 'generation-ahead', ...widget, ...error('flip', 'path-dependent')},
  {name: 'ready-too-soon', ...widget, ...warning('flip', 'premature-ready')},
  {name: 'drops-when-busy', ...widget, ...error('flip', 'path-dependent')},
  {name: 'compares-old-and-new', ...widget, ...error('missed', 'not-converged')},
  {name: 'add-only-creates', ...widget, ...error('offline', 'path-dependent')},
  {name: 'trusts-child-cache', ...widget, ...error('lag', 'path-dependent', stopsOn409)},
  {name: 'filtered-cache', ...widget, ...error('flip', 'write-stuck', stopsOn409)},
  {name: 'generate-name-duplicates', ...widget, ...error('lag', 'duplicate-child')},
  {
    name: 'generate-name-duplicates',
    ...widget,
    ...error('lost-reply', 'duplicate-child', {corrected: 'generate-name'}),
  },
  {
    name: 'conflict-is-final',
    ...widget,
    ...error('conflict', 'conflict-terminal', {sometimes: ['error not-converged']}),
  },
  {name: 'second-write-skipped', ...widget, ...error('crash', 'path-dependent')},
  {name: 'never-repairs', ...widget, ...error('drift', 'drift-unrepaired', {also: ['warning drift-unrepaired']})},
  {name: 'repairs-when-poked', ...widget, ...warning('drift', 'drift-unrepaired')},
  {name: 'orphans-child', ...widget, ...error('delete', 'orphaned-child')},
  {name: 'stuck-finalizer', ...widget, ...error('delete', 'stuck-finalizer')},
  {name: 'keyed-by-name', ...widget, ...error('recreate', 'path-dependent', {sometimes: ['error not-converged']})},
  {name: 'copies-input-version', ...withSecret, ...error('metadata', 'metadata-rollout')},
  {name: 'keeps-removed-field', ...withNote, ...error('remove', 'path-dependent')},
  {name: 'unforced-apply', ...widget, ...error('drift', 'write-stuck', {also: ['warning drift-unrepaired']})},
  {name: 'swallows-conflict', ...widget, ...error('contention', 'conflict-terminal')},
  {name: 'exits-on-error', ...widget, ...error('conflict', 'controller-crashed')},
  {name: 'acts-on-created', ...widget, ...error('conflict', 'path-dependent', {corrected: 'apply-only'})},
  {name: 'acts-on-created', ...widget, ...error('lost-reply', 'path-dependent', {corrected: 'apply-only'})},
  {name: 'error-is-final', ...widget, ...error('errors', 'error-terminal')},
  {name: 'compares-generations', ...widget, ...error('relist', 'path-dependent')},
  {name: 'releases-before-clean-up', ...widget, ...error('crash', 'orphaned-child', {corrected: 'finalizer'})},

  {name: 'correct', ...withSecret, vary: withNote.vary},
  {name: 'slow', ...widget},
  {name: 'polling', ...widget},
  {name: 'no-observed-generation', ...widget},
  {name: 'heartbeat', ...widget},
  {name: 'random-token', ...widget},
  {name: 'finalizer', ...widget},
  {name: 'generate-name', ...widget},
  {name: 'apply-only', ...widget},
  {name: 'revision-counter', ...widget},
  {name: 'cluster-scoped', ...reader},
];

export const FLAWED = CATALOGUE.flatMap(({flaw, ...entry}) => (flaw ? [{...entry, ...flaw}] : []));
export const CORRECT = CATALOGUE.filter(({flaw}) => !flaw);

/** The saved plan that shows the flaw. */
export const planOf = ({name, scenario}: {name: string; scenario: string}) =>
  `test/catalogue/plans/${name}.${scenario}.yaml`;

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
