/** The source of a RegExp that matches any of these texts. Where several match at one position, the longest wins. */
export function anyOf(texts: Iterable<string>): string {
  const longestFirst = [...texts].filter((text) => text !== '').sort((a, b) => b.length - a.length);
  return longestFirst.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|') || '(?!)';
}
