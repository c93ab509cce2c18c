import type {Report} from '../../judge/report.js';
import {printableJson} from '../printable.js';
import type {Format} from './format.js';

/** What `-o json` prints. */
export class JsonReport implements Format {
  render(report: Report): string {
    return `${printableJson(report, 2)}\n`;
  }
}
