import {createHash} from 'node:crypto';
import type {JsonMap} from './object.js';

export const PLAN_VERSION = 1;

/** One trial, as plain data. `src/run/stress/plans/format.ts` has the schema of its steps. */
export interface Plan {
  version: typeof PLAN_VERSION;
  /** The name that its result is reported under. */
  scenario?: string;
  /** `KIND/NAME` of the sample that it is for. */
  target?: string;
  /** The name of the sample's file, where several share a name. */
  sample?: string;
  /** The tool chose its values, so one that the controller refuses is no error. */
  guessed?: boolean;
  /** Where every spec in it departs from the manifests, by field. null removes a field. */
  values?: JsonMap;
  steps: JsonMap[];
}

/** The same plan always gets the same name, so that saving it again adds no file. */
export function planFileName(plan: Plan): string {
  const digest = createHash('sha256').update(JSON.stringify(plan)).digest('hex').slice(0, 8);
  return `${(plan.scenario ?? 'plan').replace(/[^\w-]+/g, '-')}-${digest}.yaml`;
}

/** The plan as one line of YAML, which `--plan` takes in place of a file. */
export function planLine({steps, ...head}: Plan): string {
  return `{${pairsOf(head)}, steps: [${steps.map(pairsOf).join(', ')}]}`;
}

function pairsOf(map: object): string {
  const given = Object.entries(map).filter(([, value]) => value !== undefined);
  return given.map(([key, value]) => `${flowOf(key)}: ${flowOf(value)}`).join(', ');
}

function flowOf(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(flowOf).join(', ')}]`;
  if (typeof value === 'object' && value !== null) return `{${pairsOf(value)}}`;
  return typeof value === 'string' && isPlainWord(value) ? value : JSON.stringify(value);
}

/** Whether YAML 1.1 and 1.2 both read it as this very text, with no quotes. */
function isPlainWord(text: string): boolean {
  if (/^(?:y|n|yes|no|on|off|true|false|null|e\d+)$/i.test(text)) return false;
  return /^(?:[a-z][\w./-]*(?: [\w./-]+)*|\d+m?s)$/i.test(text);
}
