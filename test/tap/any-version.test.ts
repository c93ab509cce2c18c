import {expect, test} from 'vitest';
import {allowsAnyVersion, listUrl} from '../../src/tap/any-version.js';
import {routeOf} from '../../src/tap/route.js';

const STREAMING = 'watch=1&sendInitialEvents=true&resourceVersionMatch=NotOlderThan';

test.each([
  ['pods?resourceVersion=0&limit=500', true],
  ['pods?resourceVersion=0&resourceVersionMatch=NotOlderThan', true],
  ['pods?watch=true&resourceVersion=0', true],
  ['watch/pods?resourceVersion=0', true],
  [`pods?${STREAMING}&resourceVersion=0`, true],
  ['pods', false],
  ['pods?resourceVersion=', false],
  ['pods?resourceVersion=7', false],
  ['pods?resourceVersion=0&resourceVersionMatch=Exact', false],
  ['pods?resourceVersion=0&continue=abc', false],
  ['pods?watch=true', false],
  [`pods?${STREAMING}`, false],
  ['pods?watch=1&sendInitialEvents=false&resourceVersionMatch=NotOlderThan&resourceVersion=0', false],
  ['namespaces/a/pods/b?resourceVersion=0', false],
])('%s allows any version: %s', (path, allows) => {
  const url = `/api/v1/${path}`;
  expect(allowsAnyVersion(routeOf('GET', url)!, 'GET', url)).toBe(allows);
});

test('the list for a watch keeps only its selection', () => {
  expect(listUrl(`/apis/apps/v1/watch/deployments?${STREAMING}&labelSelector=a&resourceVersion=0`, '7')).toBe(
    '/apis/apps/v1/deployments?labelSelector=a&resourceVersion=7&resourceVersionMatch=Exact',
  );
});
