import {parse} from 'yaml';
import type {RecordListener} from './json-records.js';
import {withoutColour} from './text-lines.js';

/** Finds the records in YAML: documents between `---` lines, or the items of a list. It holds one at a time. */
export class YamlRecords {
  #text = '';
  #line = 0;
  #begun = false;

  constructor(private readonly listener: RecordListener) {}

  write(raw: string, line: number, more = false): void {
    const text = withoutColour(raw);
    const divider = /^---\s*$/.test(text);
    if (divider || text.startsWith('- ')) this.end();
    this.#begun ||= divider || /^(?:- )?[a-z]\w*:(?: |$)/.test(text);
    if (divider || (this.#text === '' && /^\s*(?:#|$)/.test(text))) return;
    if (!this.#begun) return this.listener.stray(text, line);
    if (this.#text === '') this.#line = line;
    this.#text += more ? text : `${text}\n`;
  }

  end(): void {
    const text = this.#text;
    this.#text = '';
    if (text === '') return;
    let value: unknown;
    try {
      value = parse(text, {logLevel: 'error'});
    } catch {
      return this.listener.stray(text, this.#line);
    }
    this.listener.record(value, this.#line);
  }
}
