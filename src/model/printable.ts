/** Control characters, and the marks that reorder text or break a line. */
const UNPRINTABLE = /[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/gu;
const UNPRINTABLE_IN_LINES = new RegExp(`(?!\\n)${UNPRINTABLE.source}`, 'gu');
const NAMED: Record<string, string> = {'\n': '\\n', '\r': '\\r', '\t': '\\t'};

/** Text from the cluster, made safe for one line of a terminal. */
export function printable(text: string): string {
  return text.replace(UNPRINTABLE, (char) => NAMED[char] ?? unicodeEscape(char));
}

/** The same, keeping line breaks. */
export function printableLines(text: string): string {
  return text.replaceAll('\t', '  ').split(/\r?\n/).map(printable).join('\n');
}

/** JSON that is safe for a terminal too. JSON.stringify leaves C1 controls as they are. */
export function printableJson(value: unknown, indent?: number): string {
  return JSON.stringify(value, undefined, indent).replace(UNPRINTABLE_IN_LINES, unicodeEscape);
}

function unicodeEscape(char: string): string {
  return `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`;
}
