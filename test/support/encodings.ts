const wide = (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le');

export const ENCODINGS: Record<string, (text: string) => Buffer> = {
  'UTF-8': (text) => Buffer.from(text),
  'UTF-8 with a mark': (text) => Buffer.from(`\uFEFF${text}`),
  'UTF-16LE': wide,
  'UTF-16BE': (text) => wide(text).swap16(),
};

/** What PowerShell's `>` makes of a program's output. */
export const savedByPowerShell = (text: string) => wide(text.replaceAll('\n', '\r\n'));
