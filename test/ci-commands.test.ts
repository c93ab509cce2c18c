import {spawnSync} from 'node:child_process';
import {PassThrough} from 'node:stream';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {parse} from 'yaml';
import {escapeCiCommands, escapeCiCommandsOn} from '../src/model/ci-commands.js';
import {configToYaml} from '../src/library/config/write.js';
import {root} from './catalogue/run-program.js';
import {CI_COMMANDS, obeyedLines} from './support/ci-runner.js';
import {folderOf} from './support/folder.js';

const pieces = fc.array(
  fc.constantFrom(
    ':',
    '::',
    '::error::',
    'error',
    '#',
    '##',
    'vso',
    '[',
    ' ',
    '\t',
    '\n',
    '\r',
    '\x85',
    '\u2028',
    '\\',
    '"',
  ),
  {maxLength: 30},
);
const runs = {seed: 1, numRuns: 3000};

test.for([
  ['::error::a', ':\\u003aerror::a'],
  ['a\r  ::stop-commands::b', 'a\r  :\\u003astop-commands::b'],
  ['a ##[error]b', 'a ##\\u005berror]b'],
  ['a ##vso[task.complete]', 'a ##vso\\u005btask.complete]'],
])('%j becomes %j', ([text, escaped]) => {
  expect(obeyedLines(text!)).toHaveLength(1);
  expect(escapeCiCommands(text!)).toBe(escaped);
});

test.for(['a ::error::b', 'std::io::Error', '::1', '  ::ffff:10.0.0.1', '## [a]', `a${'\ufeff'.repeat(100)}::b`])(
  '%j is left alone',
  (text) => expect(escapeCiCommands(text)).toBe(text),
);

test('a stream gives no command, however the text is cut into writes', () => {
  fc.assert(
    fc.property(pieces, fc.boolean(), (writes, asBytes) => {
      const stream = new PassThrough();
      escapeCiCommandsOn(stream);
      if (asBytes) for (const byte of Buffer.from(writes.join(''))) stream.write(Buffer.of(byte));
      else for (const text of writes) stream.write(text);
      expect(obeyedLines(String(stream.read()))).toEqual([]);
    }),
    runs,
  );
});

test('JSON keeps its values', () => {
  fc.assert(
    fc.property(pieces, (all) => {
      const value = {[all.join('')]: all};
      expect(JSON.parse(escapeCiCommands(JSON.stringify(value, undefined, 2)))).toEqual(value);
    }),
    runs,
  );
});

test('so does YAML that is printed', () => {
  const config = {command: [CI_COMMANDS, 'a ##[error]', 'a\n::error::b\n', '::error::c']};
  expect(parse(escapeCiCommands(configToYaml(config)))).toEqual(config);
});

const plugin = {apiVersion: 'client.authentication.k8s.io/v1', command: 'sh', interactiveMode: 'Never'};
const kubeconfig = JSON.stringify({
  clusters: [{name: 'a', cluster: {server: 'https://127.0.0.1:1'}}],
  users: [{name: 'a', user: {exec: {...plugin, args: ['-c', 'printf "%s\\n" "$0" >&2; exit 1', CI_COMMANDS]}}}],
  contexts: [{name: 'a', context: {cluster: 'a', user: 'a'}}],
  'current-context': 'a',
});

test.for([
  ['an unknown command', [CI_COMMANDS]],
  ['an unknown flag', ['stress', `--${CI_COMMANDS}`]],
  ['an unknown rule', ['explain', CI_COMMANDS]],
  ['a missing file', ['check', CI_COMMANDS]],
  ["a credential plugin's output in watch", ['watch', 'pods', '--kubeconfig=config']],
  ["a credential plugin's output in cleanup", ['cleanup', '--dry-run', '--kubeconfig=config']],
] as const)('%s stays text', ([, args]) => {
  const options = {cwd: folderOf({config: kubeconfig}), encoding: 'utf8'} as const;
  const {status, stdout, stderr} = spawnSync(`${root}/bin/kubectl-reconcile`, args, options);
  expect([status, obeyedLines(stdout + stderr)]).toEqual([2, []]);
  expect(stderr).toContain('##vso\\u005btask.complete');
});
