import type {KubeObject} from '../../../model/object.js';
import {valueAt, type Path} from '../../../model/path.js';
import {mapOf} from '../../../kube/body-facts.js';
import {isCustom} from '../subject/definitions.js';
import {fieldsOf} from './fields.js';

export interface Address {
  path: Path;
  /** A host or an IP address. */
  value: string;
}

const EVERY_HOST = '*';
const ANSWERS_AT = /(?:^|\/)(?:hosts?|hostnames?|fqdn|externalIPs|loadBalancerIP)$/i;

/** A Service, an Ingress, or a route such as OpenShift's or the Gateway API's. */
export function takesTraffic(type: {apiVersion: string; kind: string}): boolean {
  return (isCustom(type) ? /Route$|^VirtualService$|^HTTPProxy$/ : /^(?:Ingress|Service)$/).test(type.kind);
}

/**
 * Where the object answers from outside the cluster. Two that answer at one address share its traffic, in any
 * namespaces.
 */
export function addressesIn(object: KubeObject): Address[] {
  if (!isCustom(object) && !takesTraffic(object)) return [];
  const given = [...fieldsOf(object)].flatMap(({path, key, value, inPodSpec}) =>
    ANSWERS_AT.test(key) && typeof value === 'string' && value !== '' && !inPodSpec ? {path, value} : [],
  );
  if (isCustom(object) || object.kind !== 'Ingress') return given;
  const rules = valueAt(object, ['spec', 'rules']);
  const takesAll = !Array.isArray(rules) || rules.some((rule) => !mapOf(rule).host);
  return takesAll ? [...given, {path: ['spec', 'rules'], value: EVERY_HOST}] : given;
}
