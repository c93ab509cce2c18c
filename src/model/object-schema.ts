import {z} from 'zod';
import type {KubeObject, ObjectRef} from './object.js';

const text = z.string();

/** Checks only the fields that the judge relies on. An object may have any others. */
export const kubeObject: z.ZodType<KubeObject> = z.object({
  apiVersion: text,
  kind: text,
  metadata: z.object({
    name: text,
    generateName: text.optional(),
    namespace: text.optional(),
    uid: text.optional(),
    resourceVersion: text.optional(),
    generation: z.number().optional(),
    deletionTimestamp: text.optional(),
    labels: z.record(text, text).optional(),
    annotations: z.record(text, text).optional(),
    finalizers: z.array(text).optional(),
    ownerReferences: z
      .array(z.object({apiVersion: text, kind: text, name: text, uid: text, controller: z.boolean().optional()}))
      .optional(),
    managedFields: z
      .array(z.object({manager: text, operation: text, subresource: text, time: text}).partial())
      .optional(),
  }),
});

export const objectRef: z.ZodType<ObjectRef> = z.object({kind: text, namespace: text.optional(), name: text});
