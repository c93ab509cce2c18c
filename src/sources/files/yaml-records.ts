import {parseYaml} from '../../files/bounded-yaml.js';
import {LIMITS} from '../../model/limits.js';
import type {RecordListener} from './json-records.js';
import {withoutColour} from './text-lines.js';

/**
 * Finds the records in YAML: documents between `---` lines, or the items of a list. It keeps one in memory at a time.
 */
export class YamlRecords {
  #text = '';
  #bytes = 0;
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
    if (!this.#begun) return this.listener.unparsed(text, line);
    if (this.#text === '') this.#line = line;
    const part = more ? text : `${text}\n`;
    this.#bytes += Buffer.byteLength(part);
    // Text beyond the limit is dropped, since the record will be skipped anyway.
    if (this.#text.length <= LIMITS.lineLength) this.#text += part;
  }

  end(): void {
    const [text, bytes] = [this.#text, this.#bytes];
    [this.#text, this.#bytes] = ['', 0];
    if (text === '') return;
    if (bytes > LIMITS.lineLength) return this.listener.unparsed(text, this.#line);
    let value: unknown;
    try {
      value = parseYaml(text, 'The record', {uniqueKeys: true});
    } catch {
      return this.listener.unparsed(text, this.#line);
    }
    this.listener.record(value, this.#line);
  }
}
