import type {Report} from '../../model/report.js';

/** The report of a run that ended before there was anything to judge. */
export function unjudged(command: Report['command'], subject: string, reason: string): Report {
  return {
    schemaVersion: 1,
    command,
    subject,
    verdict: 'inconclusive',
    reasons: [reason],
    durationMs: 0,
    counts: {changes: 0, bursts: 0, gaps: 0, conflicts: null, alreadyExists: null},
    sources: [],
    scenarios: [],
    findings: [],
    episodes: [],
    contended: [],
    writers: [],
    metrics: [],
    objects: [],
    bursts: [],
    fields: [],
    masks: [],
    residue: [],
    limits: [],
  };
}
