import {z} from 'zod';
import {PLAN_VERSION, type Plan} from './plan.js';

const jsonMap = z.record(z.string(), z.json());

/** A plan as recordings and reports hold it. Its steps are checked only when it is run. */
export const planOutline: z.ZodType<Plan> = z.object({
  version: z.literal(PLAN_VERSION),
  scenario: z.string().optional(),
  target: z.string().optional(),
  sample: z.string().optional(),
  guessed: z.boolean().optional(),
  values: jsonMap.optional(),
  steps: z.array(jsonMap),
});
