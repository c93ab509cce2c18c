import {parseYaml} from '../../bounded-yaml.js';
import {LIMITS} from '../../limits.js';
import type {RecordListener} from './json-records.js';
import {withoutColour} from './text-lines.js';

/** Finds the records in YAML: documents between `---` lines, or the items of a list. It holds one at a time. */
export class YamlRecords {
  #text = '';
  #line = 0;
  #begun = false;
  #midLine = false;

  constructor(private readonly listener: RecordListener) {}

  write(raw: string, line: number, more = false): void {
    const text = withoutColour(raw);
    const [starts, divider] = [!this.#midLine, !this.#midLine && /^---\s*$/.test(text)];
    this.#midLine = more;
    if (divider || (starts && text.startsWith('- '))) this.end();
    this.#begun ||= divider || /^(?:- )?[a-z]\w*:(?: |$)/.test(text);
    if (divider || (this.#text === '' && /^\s*(?:#|$)/.test(text))) return;
    if (!this.#begun) return this.listener.stray(text, line);
    if (this.#text === '') this.#line = line;
    // What is beyond the limit is not kept: the record is lost anyway.
    if (this.#text.length <= LIMITS.lineLength) this.#text += more ? text : `${text}\n`;
  }

  end(): void {
    const text = this.#text;
    this.#text = '';
    if (text === '') return;
    if (text.length > LIMITS.lineLength) return this.listener.stray(text, this.#line);
    let value: unknown;
    try {
      value = parseYaml(text, 'The record', {uniqueKeys: true});
    } catch {
      return this.listener.stray(text, this.#line);
    }
    this.listener.record(value, this.#line);
  }
}
