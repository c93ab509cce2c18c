import {z} from 'zod';
import {durationProblem, parseDuration} from '../../../model/duration.js';

/** A length of time, as a plan holds it: `150ms`. */
export const duration = z.string().superRefine((text, context) => {
  const problem = durationProblem(text);
  if (problem) context.addIssue({code: 'custom', message: `is wrong: ${problem}`});
});

/** For text that `duration` has accepted. */
export function msOf(text: string): number {
  return parseDuration(text) as number;
}
