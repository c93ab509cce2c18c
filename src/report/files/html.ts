import {createHash} from 'node:crypto';
import {readFile} from 'node:fs/promises';
import {join} from 'node:path';
import type {Entry} from '../../model/entry.js';
import type {Notice} from '../../model/notice.js';
import type {Report} from '../../model/report.js';
import type {Format, Hide} from './format.js';
import {isError} from '../verdict.js';
import type {TimelineData} from '../html/mark.js';
import {Marks} from '../html/marks.js';
import {markup, Markup} from '../html/markup.js';
import {drawFinding, drawHeader, drawTables, drawTimeline} from '../html/sections.js';

/** The report as one page that needs no network, with a timeline of the history. */
export class HtmlReport implements Format {
  readonly #marks = new Marks();

  take(entry: Entry, notices: Notice[]): void {
    this.#marks.take(entry, notices);
  }

  takeNotices(notices: Notice[]): void {
    this.#marks.takeNotices(notices);
  }

  async render(report: Report, hide: Hide = (data) => data): Promise<string> {
    const [script, style] = await Promise.all([readBuilt('page.js'), readBuilt('page.css')]);
    const findings = report.findings.toSorted((a, b) => Number(isError(b)) - Number(isError(a)));
    const data: TimelineData = {
      ...hide(this.#marks.data()),
      moments: findings.flatMap(({evidence}) => evidence[0] ?? []),
    };
    const policy = `default-src 'none'; script-src ${hashOf(script)}; style-src ${hashOf(style)}; img-src data:; base-uri 'none'; form-action 'none'`;
    return markup`<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${report.verdict.toUpperCase()} ${report.subject}</title><link rel="icon" href="data:,">
<style>${new Markup(style)}</style></head><body>
${drawHeader(report)}
${findings.map(drawFinding)}
${drawTimeline(this.#marks.omissions())}
${drawTables(report)}
<script type="application/json" id="data">${new Markup(JSON.stringify(data).replaceAll('<', '\\u003c'))}</script>
<script>${new Markup(script)}</script>
</body></html>
`.source;
  }
}

/** The build puts the browser's files beside the bundle that holds this code. */
function readBuilt(name: string): Promise<string> {
  return readFile(join(import.meta.dirname, name), 'utf8');
}

function hashOf(source: string): string {
  return `'sha256-${createHash('sha256').update(source).digest('base64')}'`;
}
