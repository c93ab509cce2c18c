import {isMap} from '../../../model/object.js';

/** An empty selector selects nothing, as a Service's does. */
export function matchesLabels(selector: unknown, labels: Record<string, unknown> | null | undefined): boolean {
  const wanted = isMap(selector) ? Object.entries(selector) : [];
  return wanted.length > 0 && wanted.every(([key, value]) => labels?.[key] === value);
}
