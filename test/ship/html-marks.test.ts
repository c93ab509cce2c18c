import {expect, it} from 'vitest';
import {Marks} from '../../src/report/html/marks.js';

it('stops at its caps, and says what it left out', () => {
  const marks = new Marks({marks: 3, text: 10});
  for (let seq = 1; seq <= 5; seq++) marks.take({type: 'controller', event: 'exited', how: 'exit 1', seq, at: seq}, []);
  expect(marks.data().marks.map(({notes}) => notes)).toEqual([['exit 1'], undefined, undefined]);
  expect(marks.omissions()).toEqual([
    'The timeline holds the first 3 marks, and leaves out the last 2.',
    'To keep this file small, 2 later marks have no diff or notes.',
  ]);
});
