import {isDeeperThan} from '../../model/nesting.js';
import {LIMITS} from '../../model/limits.js';
import {tooDeep, tooLong, type OverLimitError} from './over-limit.js';
import {withoutColour} from './text-lines.js';

export interface RecordListener {
  /**
   * Lets the listener handle a line that looks like one whole object, without the cost of parsing it. Returns true if
   * it did.
   */
  takeUnparsed?(text: string): boolean;
  record(value: unknown, lineNumber: number): void;
  /** Text that is not JSON, or a record that is damaged. */
  unparsed(text: string, lineNumber: number): void;
}

/** The keys under which exports list their records. */
export const LIST_KEYS = ['items', 'events', 'logEvents', 'results', 'records', 'entries', 'value'];

const LIST_KEY = new RegExp(`"(?:${LIST_KEYS.join('|')})"\\s*:\\s*$`);
const JSON_START = /\{\s*(?:"|$)|\[[\s[]*(?:\{\s*(?:"|$)|$)/;
const OBJECT_FIRST = /^([^"{}]*)\{("|\s*$)/;

interface OpenRecord {
  text: string;
  bytes: number;
  line: number;
  indent: number;
  /** Whether a later line of the record was indented further than its first. */
  indented: boolean;
}

/**
 * Finds the records in JSON of any layout: one a line, concatenated, pretty-printed, in an array or under a list's key,
 * even with a prefix on each line. It keeps one record in memory, and resumes after a damaged one, which streaming JSON
 * parsers cannot do.
 */
export class JsonRecords {
  #depth = 0;
  /** The depth at which records begin: 0, 1 in an array, 2 in a list under a key, and none after that list's end. */
  #recordDepth = 0;
  #inString = false;
  #escaped = false;
  #midLine = false;
  #open: OpenRecord | undefined;
  #prefix = '';
  #prefixPattern: RegExp | undefined;
  #line = 0;
  /** The length so far of a line that arrives in parts. */
  #lineBytes = 0;
  #endedOnLine = 0;

  /** By default a record beyond a limit throws. Pass `onOverLimit` to skip it instead. */
  constructor(
    private readonly listener: RecordListener,
    private readonly onOverLimit: (error: OverLimitError, lineNumber: number) => void = refuse,
  ) {}

  write(raw: string, line: number, more = false): void {
    const continued = this.#midLine;
    this.#midLine = more;
    this.#line = line;
    if (!continued) this.#lineBytes = this.#endedOnLine = 0;
    if (continued || more) this.#lineBytes += Buffer.byteLength(raw);
    const text = continued ? withoutColour(raw) : this.#begin(withoutColour(raw), more);
    if (text === undefined) return;
    this.#scan(text, line);
    if (this.#open && this.#open.bytes > LIMITS.lineLength) {
      this.onOverLimit(tooLong('record', this.#open.line), this.#open.line);
      this.#abandon();
    }
    // A whole export may be one line, and then only its records are held to the limit.
    if (!more && this.#lineBytes > LIMITS.lineLength && this.#endedOnLine < 2) {
      this.onOverLimit(tooLong('line', line), line);
    }
    // JSON has no line breaks inside strings.
    if (!more && this.#inString) this.#abandon();
  }

  end(): void {
    if (this.#open) this.#abandon();
    else if (this.#depth > 0) this.listener.unparsed('"', this.#line);
  }

  /** Handles the start of a line, and returns the part that still needs scanning. */
  #begin(line: string, more: boolean): string | undefined {
    let text = this.#depth > 0 ? this.#withoutPrefix(line) : line;
    if (this.#open && this.#interrupts(text, this.#open)) this.#abandon();
    if (this.#depth !== this.#recordDepth) return text;
    if (this.#depth === 0) {
      const start = line.startsWith('{"') ? 0 : line.search(JSON_START);
      const prefix = line.slice(0, Math.max(0, start));
      const torn = prefix.includes('":');
      if (start === -1 || torn) {
        if (!/^[\s,[\]]*$/.test(line)) this.listener.unparsed(line, this.#line);
        return undefined;
      }
      if (prefix !== this.#prefix) [this.#prefix, this.#prefixPattern] = [prefix, undefined];
      text = prefix.trim() === '' ? line : line.slice(start);
    }
    return !more && this.#takeWhole(text.trim()) ? undefined : text;
  }

  /** Later lines of a record have the same prefix as its first line, except for any numbers in it. */
  #withoutPrefix(line: string): string {
    if (this.#prefix.trim() === '') return line;
    this.#prefixPattern ??= new RegExp(
      `^\\s*${this.#prefix
        .trim()
        .replace(/[^\w\s]/g, '\\$&')
        .replace(/\d+/g, '\\d+')}\\s?`,
    );
    return line.replace(this.#prefixPattern, '');
  }

  /**
   * Whether a line starts the next record or is plain text, either of which means that the open record was cut short.
   */
  #interrupts(text: string, open: OpenRecord): boolean {
    const [, before, next] = OBJECT_FIRST.exec(text) ?? [];
    open.indented ||= indentOf(text) > open.indent;
    if (before === undefined) return /^(?!true|false|null)[a-z]/i.test(text);
    if (/\w/.test(before)) return next === '"';
    return before.length <= open.indent && (next === '"' || open.indented);
  }

  #takeWhole(trimmed: string): boolean {
    const text = trimmed.endsWith(',') ? trimmed.slice(0, -1) : trimmed;
    if (!text.startsWith('{') || !text.endsWith('}')) return false;
    if (this.listener.takeUnparsed?.(text)) return true;
    const value = parseJson(text);
    if (value !== undefined) this.#deliver(value, this.#line);
    return value !== undefined;
  }

  #scan(text: string, line: number): void {
    let from = 0;
    let [looseText, looseQuote] = [false, false];
    for (let index = 0; index < text.length; index++) {
      const char = text[index];
      if (this.#inString) {
        if (this.#escaped) this.#escaped = false;
        else if (char === '\\') this.#escaped = true;
        else if (char === '"') this.#inString = false;
      } else if (char === '{' || char === '[') {
        if (char === '[' && this.#depth === 0) {
          this.#recordDepth = 1;
        } else if (this.#depth === this.#recordDepth) {
          this.#open = {text: '', bytes: 0, line, indent: indentOf(text), indented: false};
          from = index;
        } else if (char === '[' && this.#depth === 1 && this.#open) {
          const before = this.#open.text.slice(-64) + text.slice(Math.max(from, index - 64), index);
          if (LIST_KEY.test(before)) [this.#open, this.#recordDepth] = [undefined, 2];
        }
        this.#depth++;
      } else if ((char === '}' || char === ']') && this.#depth > 0) {
        this.#depth--;
        if (this.#open && this.#depth === this.#recordDepth) this.#close(this.#open, text.slice(from, index + 1));
        else if (this.#depth < this.#recordDepth) this.#recordDepth = this.#depth === 0 ? 0 : Infinity;
      } else {
        if (char === '"') this.#inString = true;
        if (this.#depth !== this.#recordDepth || char === ' ' || char === ',') continue;
        looseQuote ||= char === '"';
        looseText ||= char?.trim() !== '';
      }
    }
    if (this.#open) extend(this.#open, text.slice(from));
    // Other columns may follow a record on its line, but a quote there is the remains of a damaged record.
    if (this.#depth > 0 ? looseText : looseQuote) this.listener.unparsed(text, line);
  }

  #close(record: OpenRecord, rest: string): void {
    this.#open = undefined;
    this.#endedOnLine++;
    extend(record, rest);
    const {text, bytes, line} = record;
    if (bytes > LIMITS.lineLength) return this.onOverLimit(tooLong('record', line), line);
    const value = parseJson(text);
    if (value === undefined) this.listener.unparsed(text, line);
    else this.#deliver(value, line);
  }

  #deliver(value: unknown, line: number): void {
    if (isDeeperThan(LIMITS.nesting, value)) this.onOverLimit(tooDeep(line), line);
    else this.listener.record(value, line);
  }

  #abandon(): void {
    this.#inString = this.#escaped = false;
    if (!this.#open) return;
    this.listener.unparsed(this.#open.text, this.#open.line);
    this.#open = undefined;
    this.#depth = this.#recordDepth;
  }
}

function extend(record: OpenRecord, text: string): void {
  record.text += text;
  record.bytes += Buffer.byteLength(text);
}

function refuse(error: OverLimitError): never {
  throw error;
}

function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
