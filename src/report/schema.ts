import {z} from 'zod';
import {report} from '../model/report.js';

/** The published schema is `open`: it allows keys that it doesn't name, so that a new key breaks no reader. */
export function reportJsonSchema(keys: 'open' | 'closed' = 'open'): object {
  const io = keys === 'open' ? 'input' : 'output';
  return {title: 'kubectl-reconcile report', ...z.toJSONSchema(report, {target: 'draft-7', io})};
}
