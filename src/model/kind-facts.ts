import {z} from 'zod';

/** What a CRD's schema says about one field, as far as that affects how two values of it are compared. */
const fieldFacts = z.object({
  /** From the top of the object. `*` stands for any item of a list, or any value of a map. */
  path: z.array(z.string()),
  /** `map` and `set` are `x-kubernetes-list-type`. `ordered`: it is neither, and its description says that order counts. */
  list: z.enum(['map', 'set', 'ordered']).optional(),
  /** `x-kubernetes-list-map-keys`. */
  keys: z.array(z.string()).optional(),
  default: z.union([z.string(), z.number(), z.boolean()]).optional(),
  /** It is a map with arbitrary keys, not a struct. */
  map: z.boolean().optional(),
  /** Only for a field directly under `status`: it is declared as a string, a number or a boolean. */
  scalar: z.boolean().optional(),
});
export type FieldFacts = z.infer<typeof fieldFacts>;

/** The schema of a custom kind in a trial. It lists only the fields that have one of these facts. */
export const schemaSeen = z.object({
  type: z.literal('schema'),
  apiVersion: z.string(),
  kind: z.string(),
  fields: z.array(fieldFacts),
});
export type SchemaSeen = z.infer<typeof schemaSeen>;

/** The controller has logged, as kopf does, that the handler with this id succeeded. */
export const handlerSeen = z.object({type: z.literal('handler'), id: z.string()});
