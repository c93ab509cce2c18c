import {z} from 'zod';
import {aliased} from '../../../judge/end-state/normalise.js';
import {guessKind} from '../../../model/resource.js';
import type {Write} from '../../../model/write.js';
import type {Copy} from '../copies/copy.js';

export const CREATED = 201;
/** Stands for a name that differs from one trial to the next. */
export const GENERATED = '*';

export const writeSelector = z
  .strictObject({
    verb: z.enum(['create', 'update', 'patch', 'delete', 'deletecollection']),
    resource: z.string().min(1).describe('As in configmaps, or deployments.apps.'),
    subresource: z.string().min(1).optional(),
    name: z.string().min(1).optional().describe('* for a generated name. Without it, any name.'),
    creates: z.boolean().optional().describe('True for the apply that creates the object.'),
    nth: z.int().min(1).optional().describe('Which of the accepted writes like it. Without it, the first.'),
  })
  .describe("One of the controller's writes for the trial.");

export type WriteSelector = z.infer<typeof writeSelector>;

type Request = Pick<Write, 'verb' | 'resource' | 'subresource' | 'name' | 'generateName'>;

/** The name that a write has in every trial. */
export function nameIn(
  {name = '', generateName}: Pick<Request, 'name' | 'generateName'>,
  copy: Copy,
  fixedNames: ReadonlySet<string>,
): string {
  const plain = aliased(name, copy.naming.aliases);
  return generateName === undefined && fixedNames.has(plain) ? plain : GENERATED;
}

export function selects(write: WriteSelector, request: Request, copy: Copy, fixedNames: ReadonlySet<string>): boolean {
  return (
    request.verb === write.verb &&
    request.resource === write.resource &&
    request.subresource === write.subresource &&
    (write.name === undefined || nameIn(request, copy, fixedNames) === write.name)
  );
}

export function creates({verb, creates}: WriteSelector): boolean {
  return verb === 'create' || creates === true;
}

/**
 * Whether a request that it selects, and that got this reply, was this write. An apply is the same request whether or
 * not the object exists, and only its reply tells that it was a create.
 */
export function isOutcome(write: WriteSelector, code: number): boolean {
  return code < 300 && (write.verb === 'create' || code === CREATED) === creates(write);
}

/** `update of the status of Widget sample`. */
export function describeWrite(write: WriteSelector, copy: Copy): string {
  const {verb, resource, subresource, name, nth = 1} = write;
  const object = describeObject(resource, name, copy);
  const part = subresource === undefined ? '' : `the ${subresource} of `;
  const means = creates(write) && verb !== 'create' ? ` by ${verb === 'patch' ? 'apply' : verb}` : '';
  return `${creates(write) ? 'create' : verb} of ${part}${object}${means}${nth > 1 ? ` (number ${nth})` : ''}`;
}

/** `Widget sample`, or `a Pod` for any name. */
export function describeObject(resource: string, name: string | undefined, {types}: Copy): string {
  const kind = [...types].find((type) => type.resource === resource)?.kind ?? guessKind(resource);
  return (name ?? GENERATED) === GENERATED ? `${/^[AEIO]/.test(kind) ? 'an' : 'a'} ${kind}` : `${kind} ${name}`;
}
