import type {Path} from '../history/path.js';
import type {Problem} from './problems.js';
import type {Config} from './schema.js';

/** Keys that are each well formed, and don't go together. */
export function contradictionsIn(config: Config): Problem[] {
  const {target, files, kustomize, targets, command, stop, start, shrink, shrinkTime, allow, failOn} = config;
  const problems: Problem[] = [];
  const add = (message: string, ...path: Path): void => void problems.push({path, message});
  if (target && targets) add('target and targets cannot both be given. Move it into the list', 'target');
  for (const [index, each] of targets?.entries() ?? []) {
    if (each.target || [files, each.files, kustomize, each.kustomize].flatMap((paths) => paths ?? []).length > 0)
      continue;
    add(`targets[${index}] names nothing to stress. Give it a target or files`, 'targets', index);
  }
  if (!stop !== !start) add('stop and start go together. Give both, or neither', stop ? 'stop' : 'start');
  if (stop && command) add('stop and start are for a controller that runs elsewhere. Remove them, or command', 'stop');
  if (shrink === false && shrinkTime) add('shrink: false leaves no use for shrinkTime. Remove one', 'shrinkTime');
  const both = [allow ?? []].flat().find((rule) => [failOn].flat().includes(rule));
  if (both) add(`${both} is in both allow and failOn. Leave it out of one`, 'failOn');
  return problems;
}
