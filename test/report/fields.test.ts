import {expect, it} from 'vitest';
import {drawReport} from '../../src/report/terminal.js';
import {report} from './blank-report.js';

it('draws the fields by outcome, and those left out by reason', () => {
  const text = drawReport(
    report({
      fields: [
        {field: 'spec.size', outcome: 'varied', values: ['1', '2']},
        {field: 'spec.note', outcome: 'no-effect', values: ['a', 'b']},
        {field: 'spec.class', outcome: 'left-out', values: ['b'], reason: 'immutable'},
        {field: 'spec.size', outcome: 'left-out', values: ['0'], reason: 'never healthy'},
        {field: 'spec.zone', outcome: 'left-out', values: [], reason: 'immutable'},
      ],
    }),
  );
  expect(text).toContain(`Fields:
  Varied             spec.size
  No visible effect  spec.note
  Left out
    - spec.class and spec.zone: immutable
    - spec.size=0: never healthy
`);
  expect(drawReport(report())).not.toContain('Fields');
});
