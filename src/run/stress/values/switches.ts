import type {JsonMap} from '../../../model/object.js';
import type {Schema} from './schema.js';

const FOR_ALL = /^enabled?$/;
const FOR_SOME = /^enable(?:d)?([A-Z]\w+)$|^(\w+)Enabled?$/;

/** An object's switches that are off. */
export function switchesOff(properties: Record<string, Schema>, value: JsonMap = {}): string[] {
  return Object.keys({...properties, ...value}).filter((key) => {
    const {type, default: byDefault = type === 'boolean' ? false : undefined} = properties[key] ?? {};
    return (FOR_ALL.test(key) || FOR_SOME.test(key)) && (value[key] ?? byDefault) === false;
  });
}

/** The switch beside `key` that turns it on: `enabled`, or for `metricsPort`, `enableMetrics` or `metricsEnabled`. */
export function switchFor(key: string, switches: string[]): string | undefined {
  return switches.find((other) => {
    const [, after, before] = FOR_SOME.exec(other) ?? [];
    return other !== key && key.toLowerCase().startsWith((after ?? before ?? '').toLowerCase());
  });
}
