import {Errors, Flags, type Interfaces} from '@oclif/core';
import {flagOf, type Option, type OptionTable} from '../../library/options/option.js';

/** oclif's flags for the options, by name. */
export function flagsOf(table: OptionTable): Interfaces.FlagInput {
  return Object.fromEntries(Object.entries(table).map(([key, option]) => [flagOf(key, option), oclifFlag(option)]));
}

function oclifFlag(option: Option): Interfaces.FlagInput[string] {
  const {type, summary, group, placeholder, list, choices, problem, min} = option;
  const described = {summary, helpGroup: group, char: option.char as Interfaces.AlphabetLowercase | undefined};
  if (type === 'boolean') return Flags.boolean({...described, allowNo: option.negatable ?? false});
  if (type === 'integer') return Flags.integer({...described, helpValue: placeholder, min});
  if (choices) return Flags.string({...described, options: [...choices], default: choices[0]});
  const parse = (text: string): Promise<string> => {
    const isCleared = text === '' && option.replay === 'clear';
    const message = isCleared ? undefined : problem?.(text);
    return message ? Promise.reject(new Errors.CLIError(message)) : Promise.resolve(text);
  };
  const text = {...described, helpValue: placeholder, parse};
  if (!list) return Flags.string(text);
  // It takes one word each time that it is given, since the next word may be an argument.
  return Flags.string({
    ...text,
    multiple: true,
    multipleNonGreedy: true,
    delimiter: list === 'commas' ? ',' : undefined,
  });
}
