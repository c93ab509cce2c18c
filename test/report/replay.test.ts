import {execFileSync} from 'node:child_process';
import {expect, it} from 'vitest';
import {shellWords} from '../../src/judge/shell.js';
import {findingText} from '../../src/report/files/finding-text.js';

it('shows a replay command that a shell splits back into the same words', () => {
  const words = ['--vary', `spec.a=<b>,"c",'d'`, '$HOME', '`pwd`', 'a; b', '*', '', 'long '.repeat(30)];
  const replay = shellWords(['printf', '%s\\n', ...words]);
  const object = {kind: 'Widget', name: 'a'};
  const text = findingText({rule: 'hot-loop', severity: 'error', object, message: 'it loops', evidence: [], replay});
  const shown = /Replay: (.*)/.exec(text)![1]!;
  expect(execFileSync('/bin/sh', ['-c', shown], {encoding: 'utf8'})).toBe(`${words.join('\n')}\n`);
});
