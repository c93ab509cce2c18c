import type {Command} from '@oclif/core';

export type FlagTable = Command.Class['flags'];

/** What the words before the cursor say. */
export interface Line {
  args: string[];
  /** By long name. A boolean's value is `true` or `false`. */
  given: Map<string, string[]>;
  /** The flag whose value comes next. */
  awaited?: string;
}

/** Unlike oclif's parser, this accepts a line that is unfinished or wrong. */
export function readLine(words: string[], flags: FlagTable): Line {
  const line: Line = {args: [], given: new Map()};
  const give = (name: string, value: string): unknown => line.given.set(name, [...(line.given.get(name) ?? []), value]);
  for (const word of words) {
    if (line.awaited !== undefined) {
      give(line.awaited, word);
      line.awaited = undefined;
    } else if (!word.startsWith('-') || word === '-') {
      line.args.push(word);
    } else {
      const {name, value} = readFlag(word, flags);
      if (name === undefined) continue;
      if (value !== undefined || flags[name]?.type === 'boolean') give(name, value ?? 'true');
      else line.awaited = name;
    }
  }
  return line;
}

/** `--name`, `--name=value`, `-n`, `-n=value` or `-nvalue`. An unknown flag has no name. */
export function readFlag(word: string, flags: FlagTable): {name?: string; value?: string} {
  const [, long, value] = /^--([^=]+)(?:=(.*))?$/s.exec(word) ?? [];
  if (long !== undefined) return Object.hasOwn(flags, long) ? {name: long, value} : {};
  const name = Object.keys(flags).find((each) => word.length > 1 && flags[each]?.char === word[1]);
  return {name, value: word.length > 2 ? word.slice(2).replace(/^=/, '') : undefined};
}
