import {z} from 'zod';
import {parsePath} from '../../../model/path.js';
import {PLAN_VERSION} from '../../../model/plan.js';
import {duration} from '../faults/duration.js';
import {FAULTS} from '../faults/index.js';
import {AWAITED, type Awaited} from './step.js';

const text = z.string().regex(/\S/, 'is blank. Give it a value, or remove it');
const values = z
  .record(z.string(), z.json())
  .describe('Values by field, as in {spec.size: 3, "secret/login:data.user": YQ==}. null removes a field.');
const [first, ...others] = FAULTS;

/** What follows each step's name. */
const STEPS = {
  create: values.describe("Creates the inputs and the target, with these values over the plan's."),
  update: values.describe("Moves to the spec that has these values over the plan's. {} goes back to the plan's."),
  burst: z.array(values).min(1, 'needs at least one update').describe('Updates, one straight after another.'),
  annotate: text.describe('Adds an annotation to target, or to the input with this KIND/NAME.'),
  delete: z.literal('target').describe('Deletes the target.'),
  pause: duration.describe('Waits this long, as in 150ms.'),
  wait: z.enum(Object.keys(AWAITED) as [Awaited]).describe(
    Object.entries(AWAITED)
      .map(([name, meaning]) => `${name}: ${meaning}.`)
      .join('\n'),
  ),
  drift: z
    .strictObject({
      child: z.string().regex(/^\w+ \S+$/, 'must be a kind and a name, as in "ConfigMap web", or "Pod *"'),
      path: text.refine((path) => parsePath(path), 'is not a path. Write it like data.size').optional(),
      value: z.json().optional(),
    })
    .describe('Deletes a child or, with path, edits it, and waits for the repair.'),
  inject: z.discriminatedUnion('fault', [first.schema, ...others.map(({schema}) => schema)]),
  end: z.literal('faults').describe('Ends every fault.'),
};

export const planSchema = z.strictObject({
  version: z.literal(PLAN_VERSION).describe('The version of this format.'),
  scenario: text.optional().describe('The name that its result is reported under. Without it, "plan".'),
  target: text.optional().describe('KIND/NAME of the object that it is for. Needed where the run has several.'),
  sample: text.optional().describe("The name of the target's file, where several samples share a name."),
  guessed: z
    .boolean()
    .optional()
    .describe('The tool chose the values, so one that the controller refuses is no error.'),
  values: values.optional().describe('Where every spec in the plan departs from the manifests.'),
  steps: z.array(z.strictObject(STEPS).partial().meta({minProperties: 1, maxProperties: 1})).min(1, 'is empty'),
});

export type CheckedPlan = z.infer<typeof planSchema>;

/** What editors read. */
export function planJsonSchema(): object {
  return {title: 'A kubectl-reconcile plan', ...z.toJSONSchema(planSchema, {target: 'draft-7', io: 'input'})};
}
