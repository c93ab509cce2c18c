import type {Entry} from '../../history/entry.js';
import type {Notice} from '../../judge/notice.js';
import type {Report} from '../../judge/report.js';

export class HtmlReport {
  take(_entry: Entry, _notices: Notice[]): void {}
  takeNotices(_notices: Notice[]): void {}
  render(report: Report): Promise<string> {
    return Promise.resolve(`<!doctype html><title>${report.verdict}</title>`);
  }
}
