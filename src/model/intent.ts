import {z} from 'zod';

/** A field, and everything under it, on the objects of one kind or of all. `[*]` stands for any list item. */
const fieldRule = z.object({kind: z.string().optional(), name: z.string().optional(), path: z.string()});
export type FieldRule = z.infer<typeof fieldRule>;

/** What a controller does on purpose that would otherwise be reported as a bug. */
export const intent = z.object({
  /** Left out of every comparison. */
  ignore: z.array(fieldRule).optional(),
  /** Fields of a target that apply only when it is created. */
  creationOnly: z.array(fieldRule).optional(),
  /** Fields of children whose edits must be undone. */
  enforced: z.array(fieldRule).optional(),
  /** Kinds that may outlive the spec, or the parent, that asked for them. */
  retained: z.array(z.string()).optional(),
  /** The condition that says that the target is healthy, where that is not `Ready`. */
  readyCondition: z.string().optional(),
});
export type Intent = z.infer<typeof intent>;
