import type {Problem} from '../../files/schema-problems.js';
import type {Path} from '../../model/path.js';
import {contradictionsIn} from '../options/contradictions.js';
import type {Config} from './schema.js';

const NO_CHART = 'values is for a chart. Add helm, or remove it';

/** Keys that are each well formed, and don't go together. */
export function contradictionsInConfig(config: Partial<Config>): Problem[] {
  const {target, files, kustomize, helm, values, targets} = config;
  const problems: Problem[] = [];
  const add = (message: string, ...path: Path): void => void problems.push({path, message});
  if (target && targets) add('target and targets cannot both be given. Move it into the list', 'target');
  for (const [index, each] of targets?.entries() ?? []) {
    if (any(each.values) && !any(helm, each.helm)) add(NO_CHART, 'targets', index, 'values');
    if (each.target || any(files, each.files, kustomize, each.kustomize, helm, each.helm)) continue;
    add(`targets[${index}] names nothing to stress. Give it a target or files`, 'targets', index);
  }
  if (any(values) && !any(helm, ...(targets ?? []).map((each) => each.helm))) add(NO_CHART, 'values');
  for (const {key, message} of contradictionsIn(config, (key) => key)) add(message, key);
  return problems;
}

function any(...lists: Array<string | string[] | undefined>): boolean {
  return lists.some((paths) => paths !== undefined && paths.length > 0);
}
