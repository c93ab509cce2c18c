import type {Role} from '../history/entry.js';
import type {Json, ObjectRef} from '../history/object.js';
import type {Coverage, SourceName} from '../history/write.js';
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
  /** `--allow` kept it from failing the run. */
  allowed?: boolean;
}

export interface ScenarioResult {
  name: string;
  verdict: Verdict | 'skipped';
  trials: number;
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
  };
  sources: Array<{name: SourceName; coverage: Coverage; detail?: string; unavailable?: string}>;
  scenarios: ScenarioResult[];
  findings: Finding[];
  /** Watch only. */
  objects: ObjectSummary[];
  /** The largest ones, if there were very many. */
  bursts: Burst[];
  /** Stress only. */
  masks: Mask[];
  /** Stress only: harmless traces of the path taken, such as revision counters. */
  residue: string[];
  /** What the verdict does not cover. */
  limits: string[];
}
