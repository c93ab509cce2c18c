import {parseYaml} from '../../files/bounded-yaml.js';
import {LIMITS} from '../../model/limits.js';
import {LIST_KEYS, type RecordListener} from './json-records.js';
import {withoutColour} from './text-lines.js';

const KEY = /^(?:- )?([a-z]\w*):(?: |$)/;

/**
 * Finds the records in YAML: documents between `---` lines, or the items of a list. It keeps one in memory at a time.
 */
export class YamlRecords {
  #text = '';
  #bytes = 0;
  #line = 0;
  #begun = false;
  #midLine = false;
  /** `record`: the document is one record, whose own lists may be unindented. `rest`: the keys after a list. */
  #part: 'record' | 'list' | 'rest' = 'list';

  constructor(private readonly listener: RecordListener) {}

  write(raw: string, line: number, more = false): void {
    const text = withoutColour(raw);
    const starts = !this.#midLine;
    this.#midLine = more;
    if (starts && (text.startsWith('```') || !this.#isContent(text))) return;
    if (this.#text === '' && /^\s*(?:#|$)/.test(text)) return;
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

  /** Ends the record that this line comes after, if any. Returns whether the line is part of a record. */
  #isContent(text: string): boolean {
    const [isDivider, isItem, key] = [/^---\s*$/.test(text), text.startsWith('- '), KEY.exec(text)?.[1]];
    this.#begun ||= isDivider || key !== undefined;
    if (isDivider || (isItem && this.#part === 'list')) this.end();
    if (isDivider) this.#part = 'list';
    if (isItem || key === undefined) return !isDivider && this.#part !== 'rest';
    if (this.#part === 'list' && this.#text !== '') {
      this.end();
      this.#part = 'rest';
    } else if (LIST_KEYS.includes(key) && text.trimEnd().endsWith(':')) {
      [this.#text, this.#bytes, this.#part] = ['', 0, 'list'];
    } else if (this.#part === 'list') {
      this.#part = 'record';
    }
    return this.#part === 'record';
  }
}
