import type {Report} from '../../src/model/report.js';

export const report = (fields: Partial<Report> = {}): Report => ({
  ...{schemaVersion: 1, command: 'watch', subject: 'deploy/web', verdict: 'pass', durationMs: 2500},
  counts: {changes: 1, bursts: 0, gaps: 0, conflicts: null, alreadyExists: null},
  ...{
    reasons: [],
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
  },
  ...fields,
});
