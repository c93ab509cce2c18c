/** How Go, Python, Java, Rust and Node say that they could not connect. */
const DIAL =
  /dial (?:tcp|udp)|no such host|connection refused|network is unreachable|no route to host|(?:cannot|could not|couldn't|failed to|unable to|error trying to) connect|connect call failed|name or service not known|failure in name resolution|UnknownHostException|ConnectException|dns error|ENOTFOUND|ECONNREFUSED|ENETUNREACH|EAI_AGAIN/i;
const ERROR = /^E\d{4} |\b(?:ERROR|SEVERE)\b|level"?[=:] ?"?error/;
/** Errors that a correct controller meets now and then, and recovers from. */
const TRANSIENT = /has been modified|already exists|not found|being terminated/i;
const [QUOTED_BEFORE, QUOTED_AFTER] = [120, 140];

interface LogSign {
  kind: 'dial' | 'error';
  /** The part of the line that matters. */
  quote: string;
}

/** What a line of a controller's output, or a message in a status, says of its trouble. */
export function signIn(line: string): LogSign | undefined {
  // The API server's own call to a webhook is no call to the application.
  const dial = /failed calling webhook/.test(line) ? null : DIAL.exec(line);
  if (dial) return {kind: 'dial', quote: around(line, dial.index)};
  if (!ERROR.test(line) || TRANSIENT.test(line)) return undefined;
  const detail = [...line.matchAll(/\berr(?:or)?"?[=:]/g)].at(-1)?.index;
  return {kind: 'error', quote: around(line, (detail ?? 0) + QUOTED_BEFORE)};
}

/** A key that is the same for lines that differ only in times, addresses and generated names. */
export function shapeOf(text: string): string {
  const words = text
    .split(/[^\w]+/)
    .filter((word) => /^[a-z_]{3,}$/i.test(word) && /[iouy]|[ae].*[g-z]|[g-z].*[ae]/i.test(word));
  return [...new Set(words)].sort().join(' ');
}

function around(line: string, index: number): string {
  const [from, to] = [Math.max(0, index - QUOTED_BEFORE), index + QUOTED_AFTER];
  const text = line
    .slice(from, to)
    .replace(/,? ?"stacktrace".*/, '')
    .trim();
  return `${from > 0 ? '…' : ''}${text}${to < line.length ? '…' : ''}`;
}
