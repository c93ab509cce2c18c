import {expect, it} from 'vitest';
import {Marks} from '../../src/report/html/marks.js';

it('stops at its caps, and says what it left out', () => {
  const marks = new Marks({marks: 3, text: 10, written: 10});
  for (let seq = 1; seq <= 5; seq++) marks.take({type: 'controller', event: 'exited', how: 'exit 1', seq, at: seq}, []);
  expect(marks.data().marks.map(({notes}) => notes)).toEqual([['exit 1'], undefined, undefined]);
  expect(marks.omissions()).toEqual([
    'The timeline holds the first 3 marks, and leaves out the last 2.',
    'To keep this file small, 2 later marks have no diff or notes.',
  ]);
});

it('keeps the lanes of a failure and of a loop, however many other objects are written', () => {
  const marks = new Marks({marks: 10, text: 1000, written: 2});
  for (let seq = 1; seq <= 100; seq++) {
    const request = {verb: 'update', resource: 'widgets', name: seq < 4 ? 'loop' : `w${seq}`} as const;
    marks.take({type: 'write', source: 'audit', ...request, code: seq === 50 ? 403 : 200, seq, at: seq}, []);
  }
  expect(marks.data().lanes.map(({label}) => label.split(' ')[1])).toEqual(['loop', 'w50', 'w99', 'w100']);
  expect(marks.omissions()).toEqual([expect.stringContaining('leaves out 94 of the lanes')]);
});
