import {isMap, type Json, type KubeObject} from '../../../model/object.js';
import {valueAt} from '../../../model/path.js';
import type {Cluster, ResourceType} from '../../../kube/cluster.js';
import {UserError} from '../../../model/user-error.js';

/** The part of OpenAPI that says what values a field can take. */
export interface Schema {
  type?: string;
  format?: string;
  description?: string;
  default?: Json;
  enum?: Json[];
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: boolean;
  exclusiveMaximum?: boolean;
  multipleOf?: number;
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  maxItems?: number;
  required?: string[];
  properties?: Record<string, Schema>;
  additionalProperties?: Schema | boolean;
  items?: Schema;
  $ref?: string;
  allOf?: Schema[];
  'x-kubernetes-int-or-string'?: boolean;
  'x-kubernetes-list-type'?: string;
  'x-kubernetes-list-map-keys'?: string[];
  'x-kubernetes-group-version-kind'?: Array<{kind: string; version: string}>;
}

/** A kind's schema. Those of built-in kinds refer to one another, so pass each part through `resolve`. */
export interface KindSchema {
  root: Schema;
  resolve: (schema: Schema) => Schema;
}

/**
 * From its CRD if that is among the manifests, as it may not be installed yet; else from the server. Empty if neither
 * has one.
 */
export async function schemaOf(
  cluster: Cluster,
  type: Pick<ResourceType, 'apiVersion' | 'kind' | 'resource'>,
  crds: KubeObject[],
): Promise<KindSchema> {
  const version = type.apiVersion.split('/').at(-1);
  const versions = valueAt(
    crds.find(({metadata}) => metadata.name === type.resource),
    ['spec', 'versions'],
  );
  const own = Array.isArray(versions) ? versions.filter(isMap).find(({name}) => name === version) : undefined;
  if (own) return {root: (valueAt(own, ['schema', 'openAPIV3Schema']) ?? {}) as Schema, resolve: (schema) => schema};

  const path = `/openapi/v3/${type.apiVersion.includes('/') ? 'apis' : 'api'}/${type.apiVersion}`;
  const document = await cluster
    .request<{components?: {schemas?: Record<string, Schema>}}>('GET', path)
    .catch((error: unknown) => {
      if (!(error instanceof UserError)) throw error;
      return undefined;
    });
  const all = document?.components?.schemas ?? {};
  const root = Object.values(all).find((schema) =>
    schema['x-kubernetes-group-version-kind']?.some((each) => each.kind === type.kind && each.version === version),
  );
  const resolve = (schema: Schema): Schema => {
    const name = (schema.$ref ?? schema.allOf?.[0]?.$ref)?.split('/').at(-1);
    const format = name?.endsWith('.Quantity') ? {format: 'quantity'} : {};
    return name === undefined ? schema : {...all[name], ...format, ...schema};
  };
  return {root: root ?? {}, resolve};
}
