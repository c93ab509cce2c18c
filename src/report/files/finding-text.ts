import type {Finding} from '../../model/report.js';
import {PLAIN} from '../style.js';
import {drawFinding} from '../terminal.js';

const MOST_CITED = 20;

/** A finding as the terminal shows it, with the entries that are its evidence. Every line is printable. */
export function findingText(finding: Finding): string {
  const {evidence, scenarios} = finding;
  const more = evidence.length > MOST_CITED ? ` and ${evidence.length - MOST_CITED} more` : '';
  const cited = `    Evidence: history entries (seq) ${evidence.slice(0, MOST_CITED).join(', ')}${more}`;
  // A finding with scenarios is from a trial, whose temporary namespace is not worth showing.
  return [...drawFinding(finding, !scenarios, PLAIN), ...(evidence.length > 0 ? [cited] : [])].join('\n');
}
