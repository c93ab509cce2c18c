import type {Role} from '../history/entry.js';
import type {Intent} from '../history/intent.js';
import type {Json, ObjectRef} from '../history/object.js';
import type {FieldTried} from '../history/trial.js';
import type {Address, Coverage, SourceName} from '../history/write.js';
import type {Burst} from './notice.js';

export type Verdict = 'pass' | 'fail' | 'inconclusive';
export type Severity = 'error' | 'warning';

export interface Finding {
  rule: string;
  severity: Severity;
  object: ObjectRef;
  /** What happened, in one sentence that names the field. */
  message: string;
  path?: string;
  expected?: Json;
  actual?: Json;
  /** Further facts, a line each. */
  details?: string[];
  /** The likely cause and what to change. */
  advice?: string;
  /** The `seq` of the entries that show it. */
  evidence: number[];
  /** Stress only: the scenarios that showed it, the steps of the shortest trial that did, and how to run that again. */
  scenarios?: string[];
  steps?: string[];
  replay?: string;
  /** Stress only: how many of the further tries of those steps failed in the same way. */
  reproduced?: {failed: number; tries: number};
  /** What to add under `intent` in reconcile.yaml, if the controller means to do this. */
  declaration?: Intent;
  /** `--allow` kept it from failing the run. */
  allowed?: boolean;
}

export interface ScenarioResult {
  name: string;
  verdict: Verdict | 'skipped';
  trials: number;
  /** For a scenario that injects faults: in how many trials it did, and in how many they took effect. */
  faults?: {injected: number; tookEffect: number};
  reason?: string;
}

/** One row of a watch's summary table. */
export interface ObjectSummary {
  object: ObjectRef;
  role: Role;
  changes: number;
  bursts: number;
  /** null where no source could see 409s. */
  conflicts: number | null;
  alreadyExists: number | null;
  /** `converged`, `deleted`, `no status`, or what it is waiting for. */
  state: string;
}

/** A field left out of end-state comparisons. */
export interface Mask {
  object: string;
  path: string;
  reason: string;
}

export type FieldResult = Omit<FieldTried, 'type'>;

export type Cause =
  'stale-cache' | 'rival-writer' | 'quota' | 'field-ownership' | 'being-deleted' | 'uid-changed' | 'unknown';

/** `superseded`: no retry was needed. `open`: the evidence ended too soon to tell. */
export type Outcome = 'recovered' | 'superseded' | 'stuck' | 'open';

/** The 409s that one client got on one object and subresource, for one cause. */
export interface Episode {
  /** A short name. `user` and `agent` are as the source gave them. */
  client: string;
  user?: string;
  agent?: string;
  /** The contended object. */
  object: Address;
  subresource?: string;
  reason: 'Conflict' | 'AlreadyExists';
  count: number;
  startedAt: number;
  endedAt: number;
  cause: Cause;
  certainty: 'known' | 'inferred';
  /** The write that won, the last time that it could be told. For AlreadyExists, the create. */
  winner?: {client: string; verb?: string; at?: number; seq?: number};
  /** The first of the requests that failed, where they were for other objects than the contended one. */
  failed?: Address[];
  outcome: Outcome;
  /** What happened, whether to care, and what to change. */
  summary: string;
  /** The `seq` of its first 409s. */
  evidence: number[];
}

export interface ContendedObject {
  object: Address;
  conflicts: number;
  alreadyExists: number;
  /** Who wrote to it successfully, the busiest first. */
  writers: Array<{client: string; writes: number}>;
}

export interface Writer {
  client: string;
  writes: number;
  /** How many of them got a 409. */
  rejected: number;
}

export interface Report {
  schemaVersion: 1;
  command: 'watch' | 'stress' | 'check';
  subject: string;
  verdict: Verdict;
  /** Why a pass is ruled out, each with what to do about it. */
  reasons: string[];
  durationMs: number;
  seed?: number;
  counts: {
    changes: number;
    bursts: number;
    gaps: number;
    /** null where no source could see them. Never the tool's own. */
    conflicts: number | null;
    alreadyExists: number | null;
    /** Stress only: 409s in trials under an injected fault. They are not in the two counts above. */
    provoked?: {conflicts: number; alreadyExists: number};
  };
  sources: Array<{name: SourceName; coverage: Coverage; detail?: string; unavailable?: string}>;
  scenarios: ScenarioResult[];
  findings: Finding[];
  /** Those that need attention first, then the largest. */
  episodes: Episode[];
  /** The most contended objects, and the busiest writers. */
  contended: ContendedObject[];
  writers: Writer[];
  /** 409s in the API server's metrics during the run: cluster-wide, and never part of `counts`. */
  metrics: Array<{resource: string; subresource?: string; verb: string; count: number}>;
  /** Watch only. */
  objects: ObjectSummary[];
  /** The largest ones, if there were very many. */
  bursts: Burst[];
  /** Stress only: what became of each field that was considered. */
  fields: FieldResult[];
  /** Stress only. */
  masks: Mask[];
  /** Stress only: harmless traces of the path taken, such as revision counters. */
  residue: string[];
  /** What the verdict does not cover. */
  limits: string[];
}
