import {expect, it} from 'vitest';
import {shardOf} from '../../src/library/options/shard.js';

it.each([
  [{CI_NODE_INDEX: '2', CI_NODE_TOTAL: '3'}, 2],
  [{CIRCLE_NODE_INDEX: '0', CIRCLE_NODE_TOTAL: '3'}, 1],
  [{BUILDKITE_PARALLEL_JOB: '2', BUILDKITE_PARALLEL_JOB_COUNT: '3'}, 3],
  [{JOB_COMPLETION_INDEX: '0', JOB_COMPLETIONS: '3', CI_NODE_TOTAL: '1'}, 1],
])('reads auto from %j', (env, index) => {
  expect(shardOf('auto', env)).toEqual({index, count: 3});
  expect(shardOf('1/2', env)).toEqual({index: 1, count: 2});
});

it.each([
  [{}, /none of these is set: CI_NODE_INDEX \(GitLab\)/],
  [{JOB_COMPLETION_INDEX: '1'}, /JOB_COMPLETIONS is not set/],
  [{JOB_COMPLETION_INDEX: '3', JOB_COMPLETIONS: '3'}, /give no shard. The index counts from 0/],
  [{CI_NODE_INDEX: '0', CI_NODE_TOTAL: '3'}, /counts from 1/],
  [{CIRCLE_NODE_INDEX: 'one', CIRCLE_NODE_TOTAL: '3'}, /give no shard/],
])('refuses auto with %j', (env, message) => {
  expect(() => shardOf('auto', env)).toThrow(message);
});
