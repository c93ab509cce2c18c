import {closest, distance} from 'fastest-levenshtein';
import {groupOf} from '../model/object.js';
import {UserError} from '../model/user-error.js';
import type {Cluster, ResourceType} from './cluster.js';
import {fetchApiResources, type ApiResources, type Served} from './served.js';

/** The resource types that the server had at the time of discovery. Discover again after installing a CRD. */
export interface Discovery {
  /** The preferred version of each resource. No subresources. */
  readonly types: ResourceType[];
  /** A short name, singular, plural or Kind, alone or followed by `.group` or `.version.group`. */
  resolve(name: string): ResourceType;
  /** The type with exactly this apiVersion and kind. */
  typeOf(object: {apiVersion: string; kind: string}): ResourceType;
}

export async function discover(cluster: Cluster): Promise<Discovery> {
  return discoveryOf(await fetchApiResources(cluster));
}

export function discoveryOf({served, broken}: ApiResources): Discovery {
  const preferred = new Map<string, ResourceType>();
  for (const {type} of served) if (!preferred.has(type.resource)) preferred.set(type.resource, type);

  return {
    types: [...preferred.values()],

    resolve(name) {
      const match = find(served, name.toLowerCase());
      if (match) return match.type;
      const guess = suggest(served, name.toLowerCase());
      const advice = guess
        ? `Did you mean "${guess}"?`
        : 'See `kubectl api-resources`; a custom resource needs its CRD installed.';
      const caveat = broken.length > 0 ? ` These APIs are not answering: ${broken.join(', ')}.` : '';
      throw new UserError(`The server has no resource type "${name}". ${advice}${caveat}`);
    },

    typeOf({apiVersion, kind}) {
      const sameKind = served.map(({type}) => type).filter((type) => type.kind === kind);
      const exact = sameKind.find((type) => type.apiVersion === apiVersion);
      if (exact) return exact;
      const sameGroup = sameKind.filter((type) => groupOf(type) === groupOf({apiVersion}));
      const others = (sameGroup.length > 0 ? sameGroup : sameKind).map((type) => type.apiVersion);
      let advice =
        others.length > 0 ? `It has ${kind} in ${others.join(', ')}.` : 'Check the spelling, or install its CRD.';
      if (broken.includes(apiVersion))
        advice = 'That API is registered but not answering: see `kubectl get apiservices`.';
      throw new UserError(`The server does not serve ${kind} in ${apiVersion}. ${advice}`);
    },
  };
}

/** A full name takes precedence over a short one; after that, the server's order decides. */
function find(served: Served[], name: string): Served | undefined {
  const [head = '', ...rest] = name.split('.');
  const qualifier = rest.join('.');
  const named = [
    ...served.filter((each) => fullNames(each).includes(head)),
    ...served.filter(({shortNames}) => shortNames.includes(head)),
  ];
  if (qualifier === '') return named[0];
  return (
    named.find(({version, group}) => qualifier === `${version}.${group}`) ??
    named.find(({group}) => group === qualifier) ??
    named.find(({group}) => group.startsWith(qualifier))
  );
}

function fullNames({type, singular}: Served): string[] {
  return [type.plural, singular, type.kind.toLowerCase()];
}

function suggest(served: Served[], name: string): string | undefined {
  const [head = ''] = name.split('.');
  const inAnotherGroup = find(served, head);
  if (inAnotherGroup) return inAnotherGroup.type.resource;
  const names = served.flatMap((each) => [...fullNames(each), ...each.shortNames]);
  if (names.length === 0) return undefined;
  const nearest = closest(head, names);
  return distance(head, nearest) <= Math.min(3, Math.floor(head.length / 3)) ? nearest : undefined;
}
