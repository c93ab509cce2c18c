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

it('keeps the lane of a late failure, however many objects were written before it', () => {
  const marks = new Marks({marks: 10, text: 1000, written: 2});
  for (let seq = 1; seq <= 100; seq++) {
    const request = {verb: 'update', resource: 'widgets', name: `w${seq}`, code: seq === 50 ? 403 : 200} as const;
    marks.take({type: 'write', source: 'audit', ...request, seq, at: seq}, []);
  }
  const data = marks.data();
  expect(data.marks.map(({lane}) => data.lanes[lane]!.label.split(' ')[1])).toEqual(['w50', 'w98', 'w99', 'w100']);
  expect(marks.omissions()).toEqual(['The timeline leaves out 96 of the lanes with the fewest failed requests.']);
});
