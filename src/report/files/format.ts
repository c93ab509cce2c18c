import type {Entry} from '../../model/entry.js';
import type {Notice} from '../../model/notice.js';
import type {Report} from '../../model/report.js';

/** Redacts Secret values and credentials. */
export type Hide = <Data>(data: Data) => Data;

/** Makes the text of one kind of `--report` file. The hooks are for a format that shows more than the report holds. */
export interface Format {
  take?(entry: Entry, notices: Notice[]): void;
  /** Notices that were caused by time passing, not by an entry. */
  takeNotices?(notices: Notice[]): void;
  /** Whatever the hooks kept must go through `hide`, since it may hold the value of a Secret that was seen later. */
  render(report: Report, hide?: Hide): string | Promise<string>;
}
