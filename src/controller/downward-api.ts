import {availableParallelism, totalmem} from 'node:os';
import type {FieldSource, OperatorPod} from './pod.js';

const LOOPBACK = '127.0.0.1';
const QUANTITY = /^([\d.]+(?:e[+-]?\d+)?)(m|k|[MGTPE]|[KMGTPE]i)?$/;

/** What the kubelet would give for a `fieldRef` or a `resourceFieldRef`. */
export function downwardValue(pod: OperatorPod, {fieldRef, resourceFieldRef}: FieldSource): string | undefined {
  if (fieldRef) return fieldOf(pod, fieldRef.fieldPath);
  if (!resourceFieldRef) return undefined;
  const [bound, resource = ''] = resourceFieldRef.resource.split('.');
  const {limits, requests} = pod.container.resources ?? {};
  const given = bound === 'limits' ? limits?.[resource] : (requests?.[resource] ?? limits?.[resource]);
  // With no limit, the kubelet gives what the node has.
  const unset = bound === 'limits' ? (resource === 'cpu' ? availableParallelism() : totalmem()) : 0;
  const amount = given === undefined ? unset * 1000 : thousandthsOf(given);
  return String(Math.ceil(amount / (thousandthsOf(resourceFieldRef.divisor ?? '1') || 1000)));
}

function fieldOf({name, namespace, uid, serviceAccount, template}: OperatorPod, path: string): string {
  const [, map, key] = /^metadata\.(labels|annotations)(?:\['(.*)'\])?$/.exec(path) ?? [];
  if (map === 'labels' || map === 'annotations') {
    const entries = template.metadata?.[map] ?? {};
    if (key !== undefined) return entries[key] ?? '';
    const lines = Object.entries(entries).map(([each, value]) => `${each}=${JSON.stringify(value ?? '')}`);
    return lines.sort().join('\n');
  }
  if (/^status\.(?:pod|host)IPs?$/.test(path)) return LOOPBACK;
  const fields: Record<string, string | undefined> = {
    'metadata.name': name,
    'metadata.namespace': namespace,
    'metadata.uid': uid,
    'spec.serviceAccountName': serviceAccount,
    'spec.nodeName': 'localhost',
  };
  return fields[path] ?? '';
}

function thousandthsOf(quantity: string): number {
  const [, number = '0', suffix = ''] = QUANTITY.exec(quantity) ?? [];
  if (suffix === 'm') return Number(number);
  const power = suffix === '' ? 0 : 'KMGTPE'.indexOf(suffix.charAt(0).toUpperCase()) + 1;
  return Math.round(Number(number) * (suffix.endsWith('i') ? 1024 : 1000) ** power * 1000);
}
