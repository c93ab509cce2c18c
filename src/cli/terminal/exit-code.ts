import type {Report} from '../../model/report.js';

export function exitCodeOf({verdict}: Pick<Report, 'verdict'>): number {
  return {pass: 0, fail: 1, inconclusive: 3}[verdict];
}
