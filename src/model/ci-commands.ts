import {StringDecoder} from 'node:string_decoder';

/** GitHub Actions, Azure Pipelines and TeamCity obey these anywhere in a line. */
const BRACKET = /\[(?<=##(?:vso|teamcity)?\[)/gi;
/** GitHub Actions obeys `::name` after any white space at the start of a line. An IPv6 address such as `::ffff:1` is not matched. */
const COLON = /:(?<=^[\t\v\f\x85\p{Zs}\p{Cf}]*::)(?![^a-z]|[\da-f]{1,4}[^\w-])/gimu;
const LONGEST_MARKER = '##teamcity'.length;

/**
 * Escapes text so that no CI system runs it as a command. One character of each marker becomes a `\u` escape, so JSON and
 * double-quoted YAML keep their value. `before` is the end of what the same stream was last given.
 */
export function escapeCiCommands(text: string, before = ''): string {
  // Any write may start a line, since stdout and stderr may share a pipe.
  const escaped = text.replace(COLON, '\\u003a').replace(/^:/, before.endsWith(':') ? '\\u003a' : ':');
  const joined = before + escaped;
  return joined.replace(BRACKET, (char, at: number) => (at < before.length ? char : '\\u005b')).slice(before.length);
}

/** Escapes all that is written to a stream from now on, by our code or a library's. Nothing is buffered. */
export function escapeCiCommandsOn(stream: NodeJS.WritableStream): void {
  const write = stream.write.bind(stream) as (text: string, ...rest: unknown[]) => boolean;
  const decoder = new StringDecoder();
  let before = '';
  stream.write = (chunk: string | Uint8Array, ...rest: unknown[]): boolean => {
    const text = escapeCiCommands(typeof chunk === 'string' ? chunk : decoder.write(Buffer.from(chunk)), before);
    before = (before + text.slice(-LONGEST_MARKER)).slice(-LONGEST_MARKER);
    return write(text, ...rest);
  };
}
