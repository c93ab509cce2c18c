import type {Report} from '../../model/report.js';
import {printableJson} from '../../model/printable.js';
import type {Format} from './format.js';

/** What `-o json` prints. */
export class JsonReport implements Format {
  render(report: Report): string {
    return `${printableJson(report, 2)}\n`;
  }
}
