import {expect, it} from 'vitest';
import type {NewEntry} from '../../src/model/entry.js';
import {Gaps} from '../../src/sources/gaps.js';

it('records gaps in kinds that matter, and names the rest in one limit', () => {
  const drafts: NewEntry[] = [];
  const gaps = new Gaps(['widgets'], (draft) => drafts.push(draft));
  for (const resource of ['widgets', 'pods', 'roles']) gaps.take({type: 'gap', resource, since: 1, reason: '410'}, 5);
  // Its owner's kind may take the longest back-off to relist.
  gaps.sawObject('pods', 5005);
  gaps.close(
    ['pods', 'jobs'].map((resource) => ({resource, since: 7})),
    9,
  );
  expect(drafts).toMatchObject([
    {type: 'gap', resource: 'widgets'},
    {type: 'gap', resource: 'pods', since: 1},
    {type: 'gap', resource: 'pods', since: 7, open: true},
    {type: 'limit', message: expect.stringContaining('jobs, roles')},
  ]);
});
