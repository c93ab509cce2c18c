import {z} from 'zod';
import {UserError} from '../model/user-error.js';
import {contradictionsInConfig} from './config/contradictions.js';
import {shapeOf, text} from './config/option-schemas.js';
import {optionProblems} from './config/problems.js';
import {assertionKeys, configSchema, type Config} from './config/schema.js';
import {checkOptions, stressOptions, watchOptions} from './options/declarations.js';

const callback = z.custom((value) => typeof value === 'function', 'must be a function').optional();
const atLeastOne = z.union([text, z.array(text).min(1, 'is empty. Give at least one')]);

const shared = {
  ...assertionKeys,
  config: text.optional(),
  signal: z.custom((value) => value instanceof AbortSignal, 'must be an AbortSignal').optional(),
  onEntry: callback,
  onNotice: callback,
  onProgress: callback,
};
const {version, target, targets, vary, command, exec} = configSchema.shape;

const SCHEMAS = {
  check: z.strictObject({files: atLeastOne, ...shapeOf(checkOptions), ...shared}),
  watch: z.strictObject({targets: atLeastOne.optional(), command, ...shapeOf(watchOptions), ...shared}),
  stress: z.strictObject({
    ...shapeOf(stressOptions),
    ...{version: version.optional(), target, targets, vary, command, exec, confirm: callback},
    ...shared,
  }),
};

/** Throws a UserError with a line for each mistake in the options of a library function. */
export function validate(name: keyof typeof SCHEMAS, options: unknown): void {
  const refuse = (problems: Array<{message: string}>): void => {
    const lines = problems.map(({message}) => `${name}(): ${message.replace(/(?<![.?])$/, '.')}`);
    if (lines.length > 0) throw new UserError(lines.join('\n'));
  };
  if (typeof options !== 'object' || options === null || Array.isArray(options)) {
    refuse([{message: 'give it an object of options'}]);
  }
  const {error} = SCHEMAS[name].safeParse(options);
  if (error) refuse(optionProblems(error, SCHEMAS[name], options));
  if (name !== 'stress') return;
  // The file may name the chart that `values` is for. That is checked once the two are merged.
  const {config, values, ...others} = options as Config & {config?: string};
  refuse(contradictionsInConfig(config === undefined ? {...others, values} : others));
}

/** stdin belongs to the program that called the library. */
export function refuseStdin(...lists: Array<string[] | undefined>): void {
  if (lists.flat().includes('-'))
    throw new UserError('"-" stands for stdin, which the library never reads. Give a file.');
}
