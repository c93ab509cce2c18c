import {z} from 'zod';
import {expressionProblem} from '../../judge/expressions.js';
import {parsePath, readPath} from '../../model/path.js';
import {
  fileOptions,
  sandboxOptions,
  targetOptions,
  type printOptions,
  type stressOptions,
} from '../options/declarations.js';
import {checked, integer, oneOrMore, shapeOf, text} from './option-schemas.js';

export const VERSION = 1;

const path = checked((value) =>
  parsePath(value) ? undefined : 'is not a path. Write it like spec.ports[0].port or metadata.labels["a.b/c"]',
);

const vary = z.union([
  // The values stay out of the message: they may be a Secret's.
  checked((value) => {
    const {path, rest} = readPath(value.replace(/^[\w.-]+\/[^:=[\]]+:/, ''));
    return path.length > 0 && rest.startsWith('=') ? undefined : 'must look like spec.replicas=1,3';
  }),
  z.strictObject({
    object: z
      .string()
      .regex(/^[\w.-]+\/[^:=[\]]+$/, 'must be TYPE/NAME, as in secret/login')
      .optional()
      .describe('TYPE/NAME of an input. Without it, the target.'),
    path,
    values: z.array(z.unknown()).min(1, 'needs at least one value').describe('null removes the field.'),
  }),
]);

const target = z.strictObject({
  target: text.describe('The object to stress, as TYPE/NAME.').optional(),
  ...shapeOf(targetOptions),
  vary: oneOrMore(vary).describe(targetOptions.vary.summary).optional(),
});

const fields = z.array(z.strictObject({kind: text.optional(), name: text.optional(), path}));

const intent = z
  .strictObject({
    ignore: fields.describe('Fields left out of every comparison.'),
    creationOnly: fields.describe('Fields of a target that apply only when it is created.'),
    enforced: fields.describe('Fields of children whose edits must be undone.'),
    retained: z.array(text).describe('Kinds that may outlive the spec, or the parent, that asked for them.'),
    readyCondition: text.describe('The condition that says that the target is healthy, if not Ready.'),
  })
  .partial();

const execReply = z.strictObject({
  command: text.describe('Matches an exec whose words, joined by spaces, contain it.'),
  stdout: z.string().optional(),
  stderr: z.string().optional(),
  exitCode: integer(0).max(255, 'must be at most 255').optional(),
});

const expectation = z.strictObject({
  rule: checked((rule) => expressionProblem(rule)?.replace(/^/, 'is not valid CEL: ')).describe(
    'A CEL expression over self and children.',
  ),
  message: text.optional().describe('What the rule checks, for the report.'),
});

/** The keys that have no flag, and that every command reads. */
export const assertionKeys = {
  expect: z.array(expectation).optional().describe('Your own assertions, checked on every settled object.'),
  intent: intent.optional().describe('What the controller means to do, where that would look like a fault.'),
};

export const configSchema = z.strictObject({
  version: z.literal(VERSION).describe('The version of this format.'),
  ...shapeOf(fileOptions as Omit<typeof stressOptions & typeof printOptions, 'token'>),
  ...target.shape,
  kubernetesVersion: z.union([text, z.number()]).describe(sandboxOptions.kubernetesVersion.summary).optional(),
  targets: z
    .array(target)
    .min(1, 'is empty. List a target, or remove it')
    .optional()
    .describe('Stressed in turn. Each adds to the files, kustomize, helm, values, with and vary at the top.'),
  command: z
    .union([text, z.array(z.string()).min(1, 'is empty. Give the command that starts the controller')])
    .optional()
    .describe(
      'Starts the controller, behind a proxy that sees its requests: a list of words, or a line for the shell.',
    ),
  exec: z
    .array(execReply)
    .optional()
    .describe("What commands answer when the controller runs them in the sandbox's Pods."),
  ...assertionKeys,
});

export type Config = z.infer<typeof configSchema>;
export type TargetConfig = z.infer<typeof target>;
export type VaryConfig = z.infer<typeof vary>;

/** What editors read. `x-` keys are a place for anchors. */
export function jsonSchema(): object {
  const schema = z.toJSONSchema(configSchema, {target: 'draft-7', io: 'input'});
  return {title: 'reconcile.yaml', ...schema, patternProperties: {'^x-': {}}};
}
