import {describe, expect, it} from 'vitest';
import {withReport} from '../run/stress/run-stress.js';
import {kubectl} from '../support/control-plane.js';
import {RECORDING, released, type ReleasedFlag} from './fixtures.js';

/** A valid value for each placeholder whose flags don't take just any word. */
const VALUES: Record<string, string> = {
  'A,B': 'burst,flip',
  DURATION: '5s',
  'I/N': '1/2',
  N: '3',
  RULE: 'hot-loop',
  TIME: '2h',
  URL: 'https://127.0.0.1:1',
  VERSION: '1.34',
  'text|json': 'json',
  'text|json|jsonl': 'jsonl',
  '[TYPE/NAME:]PATH=V1,V2': 'spec.size=1,3',
};
const UNKNOWN = '--no-such-flag';

function argumentsFor({name, value, repeats}: ReleasedFlag): string[] {
  const word = value === undefined ? `--${name}` : `--${name}=${VALUES[value] ?? 'word'}`;
  return repeats ? [word, word] : [word];
}

describe.each(Object.entries(released.commands))('kubectl %s', (command, flags) => {
  const words = command.split(' ');

  // Unknown flags are reported together, once all the others have been parsed and before anything is run.
  it('parses every flag of the first release', async () => {
    const {code, stderr} = await kubectl([...words, ...flags.flatMap(argumentsFor), UNKNOWN]);
    expect(stderr.match(/^error: .*/)?.[0].match(/--[\w-]+/g), stderr).toEqual([UNKNOWN]);
    expect(code).toBe(2);
  });

  it('answers to "kubectl reconcile NAME", and keeps each short flag', async () => {
    const {code, stdout} = await kubectl(['reconcile', command.replace(/^reconcile./, ''), '--help']);
    expect(stdout).toContain(`$ kubectl ${command}`);
    for (const {short, name} of flags.filter(({short}) => short)) expect(stdout).toContain(`-${short}, --${name}`);
    expect(code).toBe(0);
  });
});

describe('the rules of the first release', () => {
  // That release gave max-conflicts a flag of its own, and refused it in --allow and --fail-on.
  const rules = released.rules.filter((rule) => rule !== 'max-conflicts');

  it.each([
    ['--allow', 'pass'],
    ['--fail-on', 'fail'],
  ])('are accepted by %s', async (flag, verdict) => {
    const args = ['reconcile-check', RECORDING, '-ojson', ...rules.flatMap((rule) => [flag, rule])];
    expect(withReport(await kubectl(args)).report.verdict).toBe(verdict);
  });

  it('are listed by explain', async () => {
    const {stdout} = await kubectl(['reconcile', 'explain']);
    expect(stdout.match(/^\S+/gm)).toEqual(expect.arrayContaining(released.rules));
  });
});

it('accepts every scenario of the first release', async () => {
  const errorFor = async (scenarios: string[]) =>
    (await kubectl(['reconcile-stress', '-f', 'missing.yaml', '--scenario', scenarios.join()])).stderr;
  // The names are checked before the manifests are read.
  expect(await errorFor([...released.scenarios, 'flop'])).toContain('"flop"');
  expect(await errorFor(released.scenarios)).toContain('missing.yaml');
});
