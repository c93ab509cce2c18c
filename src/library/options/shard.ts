import type {Shard} from '../../model/entry.js';
import {LIMITS} from '../../model/limits.js';
import {UserError} from '../../model/user-error.js';

/** `first` is the index of the first job. Kubernetes gives a Pod no count, so its manifest must. */
const SYSTEMS = [
  {name: 'GitLab', index: 'CI_NODE_INDEX', count: 'CI_NODE_TOTAL', first: 1},
  {name: 'CircleCI', index: 'CIRCLE_NODE_INDEX', count: 'CIRCLE_NODE_TOTAL', first: 0},
  {name: 'Buildkite', index: 'BUILDKITE_PARALLEL_JOB', count: 'BUILDKITE_PARALLEL_JOB_COUNT', first: 0},
  {name: 'an Indexed Job', index: 'JOB_COMPLETION_INDEX', count: 'JOB_COMPLETIONS', first: 0},
];

export function shardProblem(text: string): string | undefined {
  if (text === 'auto') return undefined;
  const {index, count} = parse(text);
  if (count > LIMITS.shards) return `the limit is ${LIMITS.shards} shards. Use fewer.`;
  if (index >= 1 && index <= count) return undefined;
  return `"${text}" is not a shard. Write I/N with I from 1 to N, as in 2/3, or auto.`;
}

export function shardOf(text: string, env: NodeJS.ProcessEnv): Shard {
  if (text !== 'auto') return parse(text);
  const system = SYSTEMS.find(({index}) => env[index]);
  if (!system) {
    const names = SYSTEMS.map(({name, index}) => `${index} (${name})`).join(', ');
    throw new UserError(`the shard is "auto", but none of these is set: ${names}. Make the job parallel, or give I/N.`);
  }
  const [index, count] = [env[system.index], env[system.count]];
  if (!count) throw new UserError(`the shard is "auto", but ${system.count} is not set. Set it to the number of jobs.`);
  const found = `${Number(index) + 1 - system.first}/${count}`;
  if (shardProblem(found) === undefined) return parse(found);
  throw new UserError(
    `${system.index}=${index} and ${system.count}=${count} give no shard. The index counts from ${system.first}, and there may be ${LIMITS.shards} jobs at most.`,
  );
}

function parse(text: string): Shard {
  const [index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.slice(1).map(Number) ?? [];
  return {index, count};
}
