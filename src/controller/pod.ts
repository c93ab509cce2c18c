import {z} from 'zod';
import type {KubeObject} from '../model/object.js';

/** Charts often leave a key with nothing after it. */
const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const text = z.string().nullish();
const optional = z.boolean().nullish();
const texts = z.record(z.string(), z.string().nullable()).nullish();

const keyRef = z.object({name: z.string(), key: z.string(), optional}).nullish();
const objectRef = z.object({name: z.string(), optional}).nullish();
const fieldSource = {
  fieldRef: z.object({fieldPath: z.string()}).nullish(),
  resourceFieldRef: z.object({resource: z.string(), divisor: z.coerce.string().nullish()}).nullish(),
};
const items = listOf(z.object({key: z.string(), path: z.string()}));
const projection = {
  configMap: z.object({name: z.string(), items, optional}).nullish(),
  secret: z.object({name: text, secretName: text, items, optional}).nullish(),
  downwardAPI: z.object({items: listOf(z.object({path: z.string(), ...fieldSource}))}).nullish(),
};
const quantities = z.record(z.string(), z.coerce.string()).nullish();

const container = z.object({
  name: z.string(),
  image: text,
  command: listOf(z.string()),
  args: listOf(z.string()),
  env: listOf(
    z.object({
      name: z.string(),
      value: text,
      valueFrom: z.object({...fieldSource, configMapKeyRef: keyRef, secretKeyRef: keyRef}).nullish(),
    }),
  ),
  envFrom: listOf(z.object({prefix: text, configMapRef: objectRef, secretRef: objectRef})),
  ports: listOf(z.object({name: text, containerPort: z.number()})),
  volumeMounts: listOf(z.object({name: z.string(), mountPath: z.string(), subPath: text})),
  resources: z.object({limits: quantities, requests: quantities}).nullish(),
  securityContext: z.unknown().optional(),
});

/** The fields that we read from a Pod template. It comes from a manifest, so no API server has validated it. */
export const podTemplate = z.object({
  metadata: z.object({labels: texts, annotations: texts}).nullish(),
  spec: z.object({
    containers: z.array(container).min(1),
    initContainers: listOf(z.object({name: z.string()})),
    volumes: listOf(
      z.object({
        name: z.string(),
        ...projection,
        projected: z.object({sources: listOf(z.object(projection))}).nullish(),
      }),
    ),
    securityContext: z.unknown().optional(),
  }),
});

export type PodTemplate = z.infer<typeof podTemplate>;
export type Container = z.infer<typeof container>;
export type FieldSource = z.infer<z.ZodObject<typeof fieldSource>>;
export type Projection = z.infer<z.ZodObject<typeof projection>>;

/** The Pod that the controller's command stands in for. */
export interface OperatorPod {
  name: string;
  namespace: string;
  uid?: string;
  serviceAccount: string;
  template: PodTemplate;
  container: Container;
}

/** A ConfigMap or Secret in the Pod's namespace. */
export interface DataRef {
  kind: 'ConfigMap' | 'Secret';
  name: string;
  optional?: boolean | null;
}

type Data = Map<string, Buffer>;
export type FindData = (ref: DataRef) => Data | undefined;

function dataOf(object: KubeObject): Data {
  const [plain, encoded] =
    object.kind === 'Secret' ? [object.stringData, object.data] : [object.data, object.binaryData];
  const decode = (map: unknown, encoding: BufferEncoding): Array<[string, Buffer]> =>
    Object.entries(texts.safeParse(map).data ?? {}).map(([key, value]) => [key, Buffer.from(value ?? '', encoding)]);
  return new Map([...decode(encoded, 'base64'), ...decode(plain, 'utf8')]);
}

export function findIn(objects: KubeObject[]): FindData {
  return ({kind, name}) => {
    const object = objects.findLast((each) => each.kind === kind && each.metadata.name === name);
    return object && dataOf(object);
  };
}

export function refOfProjection({configMap, secret}: Projection): DataRef | undefined {
  if (configMap) return {kind: 'ConfigMap', name: configMap.name, optional: configMap.optional};
  return secret ? {kind: 'Secret', name: secret.secretName ?? secret.name ?? '', optional: secret.optional} : undefined;
}

export interface Mount {
  mountPath: string;
  subPath?: string | null;
  projections: Projection[];
}

export function mountsOf({container, template}: OperatorPod): Mount[] {
  return container.volumeMounts.map(({name, mountPath, subPath}) => {
    const volume = template.spec.volumes.find((each) => each.name === name);
    const projections = volume?.projected?.sources ?? (volume ? [volume] : []);
    return {mountPath: mountPath.replace(/(?<=.)\/+$/, ''), subPath, projections};
  });
}

export function mountedRefs(pod: OperatorPod): DataRef[] {
  return mountsOf(pod).flatMap(({projections}) => projections.flatMap((each) => refOfProjection(each) ?? []));
}

export function variableRefs({container: {env, envFrom}}: OperatorPod): DataRef[] {
  const refs = (configMap: z.infer<typeof objectRef>, secret: z.infer<typeof objectRef>): DataRef[] => [
    ...(configMap ? [{...configMap, kind: 'ConfigMap' as const}] : []),
    ...(secret ? [{...secret, kind: 'Secret' as const}] : []),
  ];
  return [
    ...envFrom.flatMap(({configMapRef, secretRef}) => refs(configMapRef, secretRef)),
    ...env.flatMap(({valueFrom}) => refs(valueFrom?.configMapKeyRef, valueFrom?.secretKeyRef)),
  ];
}
