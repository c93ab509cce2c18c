import type {Entry} from '../../history/entry.js';
import type {Notice} from '../../judge/notice.js';
import type {Report} from '../../judge/report.js';

/** Makes the text of one kind of `--report` file. The hooks are for a format that shows more than the report holds. */
export interface Format {
  take?(entry: Entry, notices: Notice[]): void;
  /** Notices that the passing of time brought, and no entry. */
  takeNotices?(notices: Notice[]): void;
  render(report: Report): string | Promise<string>;
}
