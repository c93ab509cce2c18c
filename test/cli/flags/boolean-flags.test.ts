import {expect, it} from 'vitest';
import {resolveBooleans} from '../../../src/cli/flags/boolean-flags.js';

const flags = {yes: {type: 'boolean', char: 'y'}, cache: {type: 'boolean', allowNo: true}, as: {type: 'option'}};

it.each([
  ['--yes=false', []],
  ['-y=0', []],
  ['--yes=True', ['--yes']],
  ['--cache=false', ['--no-cache']],
  ['--as=false', ['--as=false']],
  ['yes=false', ['yes=false']],
])('reads %s as kubectl does', (word, expected) => {
  expect(resolveBooleans([word], flags)).toEqual(expected);
});

it('refuses any other value', () => {
  expect(() => resolveBooleans(['--yes=no'], flags)).toThrow('--yes is true or false');
});
