/** Each way to give a command, with a line break of each kind before those that must start a line. */
export const CI_COMMANDS = [
  '::error::a',
  '\n::stop-commands::b',
  '\n  ::warning file=c::c',
  '\r::add-mask::d',
  '\r\n\t\u00a0::group::e',
  'f ##[error]f',
  'g ##vso[task.complete result=Succeeded]g',
  // Wrapping puts one of these at the start of a line.
  ' ::error::h'.repeat(8),
].join(' ');

/** The lines that the runner of GitHub Actions or the agent of Azure Pipelines would read as a command. */
export function obeyedLines(output: string): string[] {
  return output.split(/[\r\n]/).filter((line) => /^[\s\x85]*::[a-z-]+( .*)?::|##(vso)?\[/is.test(line));
}
