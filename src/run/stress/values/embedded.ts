import {isMap, type Json} from '../../../model/object.js';
import {valueAt, type Path} from '../../../model/path.js';
import * as examples from './examples.js';
import {restrictionOf} from './off-limits.js';
import {otherValues} from './other-values.js';
import type {Schema} from './schema.js';

// Kubernetes' own types inside a spec. An operator mostly passes one on whole, so varying a field or two shows as much
// as varying all. The values are chosen with care, since the child is validated by rules that the CRD doesn't have.

/** A field under an embedded type, by its path from there. With no `values`, they are generated as for any field. */
interface Choice {
  path: Path;
  values?: Array<Json | undefined>;
}

export interface Embedded {
  /** As in "a Pod template". */
  name: string;
  choices: Choice[];
  /** A whole valid value: a list, if the field is one. */
  example: examples.Example;
}

/** Whether the schema or the value has a field. For a list, whether its items have. */
interface Has {
  (field: string): boolean;
  /** Whether it has none but these. */
  only: (...fields: string[]) => boolean;
}

interface Type {
  name: string;
  is: (has: Has, key: string) => boolean;
  choose?: (value: Json | undefined) => Choice[];
  /** For a list, one item. */
  example: examples.Example;
}

const TYPES: Type[] = [
  {
    name: 'a Pod template',
    is: (has) => has('spec.containers') && has.only('metadata', 'spec'),
    choose: (value) => under(value, ['spec'], ofPod),
    example: examples.podTemplate,
  },
  {
    name: 'a Pod spec',
    is: (has) => has('containers') && has('restartPolicy'),
    choose: ofPod,
    example: examples.podSpec,
  },
  {
    name: 'a Pod spec',
    is: (has, key) => has('containers') && /^(?:pod)?spec$/i.test(key),
    choose: ofPod,
    example: examples.podSpec,
  },
  {
    name: 'a container',
    is: (has) => has('image') && has('terminationMessagePath'),
    choose: ofContainers,
    example: examples.container,
  },
  {
    name: 'a container',
    is: (has, key) => has('image') && /(?:containers|sidecars)$/i.test(key),
    choose: ofContainers,
    example: examples.container,
  },
  {
    name: 'a Service spec',
    is: (has) => has('ports') && has('clusterIP'),
    choose: ofService,
    example: examples.serviceSpec,
  },
  {
    name: 'resource requirements',
    is: (has, key) => /resources$/i.test(key) && (has('requests') || has('limits')),
    choose: ofResources,
    example: examples.resources,
  },
  {
    name: 'an env list',
    is: (has, key) => has('name') && (has('valueFrom') || key === 'env'),
    choose: ofVariables,
    example: examples.variable,
  },
  {
    name: 'a list of tolerations',
    is: (has, key) => has('tolerationSeconds') || key === 'tolerations',
    choose: ofTolerations,
    example: examples.toleration,
  },
  {
    name: 'a probe',
    is: (has, key) => /probe$/i.test(key) && ['httpGet', 'exec', 'tcpSocket'].some(has),
    choose: ofProbe,
    example: examples.probe,
  },
  {
    name: 'a security context',
    is: (_, key) => /securityContext$/i.test(key),
    choose: ofSecurityContext,
    example: examples.securityContext,
  },
  {name: 'a claim', is: (has) => has('accessModes'), choose: ofClaim, example: examples.claimSpec},
  {
    name: 'a claim',
    is: (has) => has('spec.accessModes') && has.only('apiVersion', 'kind', 'metadata', 'spec', 'status'),
    choose: (value) => under(value, ['spec'], ofClaim),
    example: examples.claim,
  },
  {
    name: 'an affinity',
    is: (has) => ['nodeAffinity', 'podAffinity', 'podAntiAffinity'].some(has),
    example: examples.affinity,
  },
  {name: 'a spread constraint', is: (has) => has('topologyKey'), example: examples.spreadConstraint},
  {
    name: 'a volume',
    is: (has, key) => key === 'volumes' || (has('emptyDir') && has('hostPath')),
    example: examples.volume,
  },
  {name: 'a mount', is: (has, key) => /volumeMounts$/i.test(key) && has('mountPath'), example: examples.mount},
  {name: 'a source of variables', is: (_, key) => key === 'envFrom', example: examples.variableSource},
  {name: 'lifecycle hooks', is: (has) => has('postStart') || has('preStop'), example: examples.lifecycle},
  {
    name: 'a label selector',
    is: (has) => has('matchLabels') && has.only('matchLabels', 'matchExpressions'),
    choose: ofSelector,
    example: examples.labelSelector,
  },
  {name: 'a DNS config', is: (has) => has('nameservers') && has('searches'), example: examples.dnsConfig},
];

/** Recognizes an embedded type by its fields, since a CRD doesn't name the types that it embeds. */
export function embeddedAt(
  schema: Schema,
  key: string,
  value: Json | undefined,
  resolve: (schema: Schema) => Schema,
): Embedded | undefined {
  const [own, sample] = [resolve(schema.items ?? schema), Array.isArray(value) ? value[0] : value];
  if (!own.properties && !isMap(sample)) return undefined;
  const has = (field: string): boolean => {
    const path = field.split('.');
    const declared = path.reduce<Schema | undefined>((at, name) => at && resolve(at).properties?.[name], own);
    return declared !== undefined || valueAt(sample, path) !== undefined;
  };
  has.only = (...fields: string[]): boolean =>
    Object.keys({...own.properties, ...(isMap(sample) && sample)}).every((field) => fields.includes(field));
  const type = TYPES.find(({is}) => is(has, key));
  if (!type) return undefined;
  const isList = Array.isArray(value) || schema.items !== undefined;
  return {
    name: type.name,
    choices: type.choose?.(value ?? (schema.items && [])) ?? [],
    // The sample's own items stay, since other fields may refer to them.
    example: (count) => (isList ? [...(Array.isArray(value) ? value : []), type.example(count)] : type.example(count)),
  };
}

function under(value: Json | undefined, path: Path, choose: (inner: Json | undefined) => Choice[]): Choice[] {
  const inner = valueAt(value, path);
  return inner === undefined ? [] : choose(inner).map((choice) => ({...choice, path: [...path, ...choice.path]}));
}

function given(value: Json | undefined, ...paths: Path[]): Choice[] {
  return paths.filter((path) => valueAt(value, path) !== undefined).map((path) => ({path}));
}

function ofPod(spec: Json | undefined): Choice[] {
  return under(spec, ['containers'], ofContainers);
}

function ofContainers(value: Json | undefined): Choice[] {
  if (Array.isArray(value)) return under(value, [0], ofContainers);
  if (!isMap(value)) return [];
  const filled = {env: [], resources: {}, ...value};
  return [
    ...given(value, ['image']),
    ...under(filled, ['env'], ofVariables),
    ...under(filled, ['resources'], ofResources),
  ];
}

function ofService(spec: Json | undefined): Choice[] {
  const ports = valueAt(spec, ['ports']);
  const taken = Array.isArray(ports) ? ports.map((each) => valueAt(each, ['port'])) : [];
  const [port] = taken;
  // With no targetPort, the server copies the port into it once, and keeps that.
  if (typeof port !== 'number' || valueAt(ports, [0, 'targetPort']) === undefined) return [];
  return [{path: ['ports', 0, 'port'], values: [port, freePort(port, taken)]}];
}

export function freePort(near: number, taken: unknown[]): number {
  const next = (near % 65_535) + 1;
  return taken.includes(next) ? freePort(next, taken) : next;
}

/** A request goes down and a limit up, so that the request never exceeds the limit. */
function ofResources(resources: Json | undefined): Choice[] {
  for (const part of ['requests', 'limits']) {
    for (const name of ['cpu', 'memory']) {
      const amount = valueAt(resources, [part, name]);
      const other = otherAmount(amount, part === 'requests' ? -1 : 1);
      if (other !== undefined) return [{path: [part, name], values: [amount, other]}];
    }
  }
  return valueAt(resources, ['requests', 'cpu']) === undefined && valueAt(resources, ['limits', 'cpu']) === undefined
    ? [{path: ['requests', 'cpu'], values: [undefined, '10m']}]
    : [];
}

const SMALLER_UNIT: Record<string, string> = {'': '900m', Gi: '900Mi', G: '900M'};

function otherAmount(amount: Json | undefined, step: number): string | undefined {
  const text = typeof amount === 'string' || typeof amount === 'number' ? String(amount) : '';
  const [, number, unit = ''] = /^(\d+)(m|[MG]i?)?$/.exec(text) ?? [];
  if (number === undefined || Number(number) === 0) return undefined;
  return Number(number) + step > 0 ? `${Number(number) + step}${unit}` : SMALLER_UNIT[unit];
}

function ofVariables(list: Json | undefined): Choice[] {
  if (!Array.isArray(list)) return [];
  const index = list.findIndex((item) => {
    const [name, value] = [valueAt(item, ['name']), valueAt(item, ['value'])];
    if (typeof name !== 'string' || typeof value !== 'string' || value.includes('$(')) return false;
    return !restrictionOf(name, value, false) && otherValues({}, '', value).length > 0;
  });
  if (index >= 0) return [{path: [index, 'value']}];
  const isTaken = list.some((item) => valueAt(item, ['name']) === 'EXTRA');
  return isTaken ? [] : [{path: [list.length], values: [undefined, {name: 'EXTRA', value: 'a'}]}];
}

function ofTolerations(list: Json | undefined): Choice[] {
  const toleration = {key: 'example.com/extra', operator: 'Exists', effect: 'NoSchedule'};
  return Array.isArray(list) ? [{path: [list.length], values: [undefined, toleration]}] : [];
}

/** Only a probe that the sample has is varied, since a new one would need a handler. */
function ofProbe(probe: Json | undefined): Choice[] {
  return given(probe, ['periodSeconds'], ['failureThreshold'], ['initialDelaySeconds']).slice(0, 1);
}

function ofSelector(selector: Json | undefined): Choice[] {
  const labels = valueAt(selector, ['matchLabels']);
  return given(selector, ...Object.keys(isMap(labels) ? labels : {}).map((key) => ['matchLabels', key])).slice(0, 1);
}

function ofClaim(spec: Json | undefined): Choice[] {
  return given(spec, ['resources', 'requests', 'storage']);
}

function ofSecurityContext(context: Json | undefined): Choice[] {
  return given(context, ['fsGroup'], ['runAsGroup'], ['runAsUser']).slice(0, 1);
}
