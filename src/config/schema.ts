import {z} from 'zod';
import {durationProblem} from '../commands/duration.js';
import {parsePath, readPath} from '../history/path.js';
import {RULE_IDS} from '../judge/rule-ids.js';
import {SCENARIOS} from '../stress/scenarios/index.js';
import {nearest} from './nearest.js';

export const VERSION = 1;

const text = z.string().regex(/\S/, 'is blank. Give it a value, or remove it');
const whole = (least: number): z.ZodInt => z.int().min(least, `must be at least ${least}`);
const oneOrMore = <Item extends z.ZodType>(item: Item): z.ZodUnion<[Item, z.ZodArray<Item>]> =>
  z.union([item, z.array(item)]);

function checked(problemWith: (value: string) => string | undefined): z.ZodString {
  return text.superRefine((value, context) => {
    const message = problemWith(value);
    if (message) context.addIssue({code: 'custom', message});
  });
}

function nameOf(what: string, names: readonly string[]): z.ZodString {
  return checked((name) => {
    if (names.includes(name)) return undefined;
    const near = nearest(name, names);
    return `is "${name}", which is no ${what}. ${near ? `Did you mean "${near}"?` : `They are ${names.join(', ')}`}`;
  });
}

const duration = (allowZero = false): z.ZodString =>
  checked((value) => durationProblem(value, allowZero)?.replace(/^/, 'is wrong: '));
const path = checked((value) =>
  parsePath(value) ? undefined : 'is not a path. Write it like spec.ports[0].port or metadata.labels["a.b/c"]',
);
const rules = oneOrMore(nameOf('rule', RULE_IDS));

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

const target = z
  .strictObject({
    target: text.describe('The object to stress, as TYPE/NAME.'),
    files: oneOrMore(text).describe('Manifests: CRDs, inputs and the target.'),
    kustomize: oneOrMore(text).describe('Folders to build into manifests with kubectl kustomize.'),
    with: oneOrMore(text).describe('Live objects to copy into each trial, as TYPE[/NAME].'),
    vary: oneOrMore(vary).describe('Fields, and the values to move them between.'),
  })
  .partial();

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

/** A key for each flag, in camelCase. */
const flags = z
  .object({
    scenario: oneOrMore(
      nameOf(
        'scenario',
        SCENARIOS.map(({name}) => name),
      ),
    ).describe('Run only these scenarios.'),
    seed: whole(0).describe('Repeat the trials of an earlier run.'),
    parallel: whole(1).describe('The most trials to have under way at once.'),
    shrink: z.boolean().describe('Cut each failure down to its fewest steps.'),
    shrinkTime: duration().describe('How long to spend on shrinking, as in 30s.'),
    stop: text.describe('A shell command that stops a controller that runs elsewhere.'),
    start: text.describe('The shell command that starts it again.'),
    sameNamespace: z.boolean().describe('Make no scratch namespaces.'),
    dryRun: z.boolean().describe('Print the plan, and change nothing.'),
    yes: z.boolean().describe("Don't ask before creating objects. Counts only with --config."),
    sandbox: z.boolean().describe('Run on a throw-away real control plane.'),
    kubernetesVersion: z.union([text, z.number()]).describe("The sandbox's version, as in 1.34."),
    controllers: text.describe('Built-in controllers that the sandbox runs, or none.'),
    assets: text.describe("The folder with the sandbox's binaries."),
    auditLog: oneOrMore(text).describe('Audit logs to follow.'),
    logs: oneOrMore(text).describe("The controller's logs: files, - or TYPE/NAME."),
    logsNamespace: text.describe('Where the workload in logs runs.'),
    output: z.enum(['text', 'json', 'jsonl']).describe('The format of stdout.'),
    record: text.describe('Save the history to this file.'),
    report: oneOrMore(text).describe('Reports to write: .json, .xml (JUnit), .md or .html.'),
    timeout: duration().describe('How long a change may take to settle, as in 30s.'),
    quietPeriod: duration().describe('How long it must then stay settled, as in 2s.'),
    allow: rules.describe('Rules that never fail the run.'),
    failOn: rules.describe('Warnings that fail the run.'),
    strict: z.boolean().describe('Fail on every warning.'),
    maxConflicts: whole(0).describe('Fail on more than this many Conflicts.'),
    namespace: text.describe('The namespace.'),
    kubeconfig: text.describe('The kubeconfig file.'),
    context: text.describe('The kubeconfig context.'),
    cluster: text.describe('The kubeconfig cluster.'),
    user: text.describe('The kubeconfig user.'),
    server: text.describe("The API server's address."),
    as: text.describe('A user to impersonate.'),
    asGroup: oneOrMore(text).describe('Groups to impersonate.'),
    asUid: text.describe('A UID to impersonate.'),
    certificateAuthority: text.describe("The file with the server's certificate authority."),
    clientCertificate: text.describe('A client certificate file.'),
    clientKey: text.describe("The file with that certificate's key."),
    tlsServerName: text.describe("The name on the server's certificate."),
    insecureSkipTlsVerify: z.boolean().describe("Don't check that certificate."),
    requestTimeout: duration(true).describe('How long to wait for one request, as in 10s.'),
  })
  .partial();

export const configSchema = z.strictObject({
  version: z.literal(VERSION).describe('The version of this format.'),
  ...target.shape,
  targets: z
    .array(target)
    .min(1, 'is empty. List a target, or remove it')
    .optional()
    .describe('Stressed in turn. Each adds to the files, kustomize, with and vary at the top.'),
  command: z
    .union([text, z.array(z.string()).min(1, 'is empty. Give the command that starts the controller')])
    .optional()
    .describe('Starts the controller behind the tap: a list of words, or a line for the shell.'),
  ...flags.shape,
  intent: intent.optional().describe('What the controller means to do, where that would look like a fault.'),
});

export type Config = z.infer<typeof configSchema>;
export type TargetConfig = z.infer<typeof target>;
export type VaryConfig = z.infer<typeof vary>;

/** What editors read. `x-` keys are a place for anchors. */
export function jsonSchema(): object {
  const schema = z.toJSONSchema(configSchema, {target: 'draft-7', io: 'input'});
  return {title: 'reconcile.yaml', ...schema, patternProperties: {'^x-': {}}};
}
