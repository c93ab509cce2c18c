import {expect, test} from 'vitest';
import {routeOf} from '../../src/tap/route.js';

test.each([
  ['GET /apis/apps/v1', undefined],
  ['GET /openapi/v3/apis/apps/v1', undefined],
  ['GET /api/v1/pods?watch=True', {verb: 'watch', resource: 'pods'}],
  ['GET /api/v1/pods?watch=1&sendInitialEvents=true', {verb: 'watch', resource: 'pods'}],
  [
    'GET /api/v1/pods?watch=1&sendInitialEvents=true&allowWatchBookmarks=true',
    {verb: 'watch', resource: 'pods', listsFirst: true},
  ],
  ['GET /api/v1/pods?watch=false', {verb: 'other', resource: 'pods'}],
  ['GET /api/v1/watch/namespaces/a/pods', {verb: 'watch', resource: 'pods', namespace: 'a'}],
  ['DELETE /api/v1/namespaces/a', {verb: 'delete', resource: 'namespaces', name: 'a'}],
  ['PUT /api/v1/namespaces/a/finalize', {verb: 'update', resource: 'namespaces', name: 'a', subresource: 'finalize'}],
  ['DELETE /api/v1/namespaces/a/pods', {verb: 'deletecollection', resource: 'pods', namespace: 'a'}],
  [
    'PATCH /apis/x.io/v1/things/a%3Ab/status',
    {verb: 'patch', resource: 'things.x.io', name: 'a:b', subresource: 'status'},
  ],
  ['POST /apis/x.io/v1/codereviews', {verb: 'create', resource: 'codereviews.x.io'}],
  ['POST /api/v1/nodes?dryRun=All', {verb: 'other', resource: 'nodes'}],
  ['POST /apis/authentication.k8s.io/v1/tokenreviews', {verb: 'other', resource: 'tokenreviews.authentication.k8s.io'}],
  ['PUT /api/v1/nodes/%zz/proxy/x', {verb: 'other', resource: 'nodes', name: '%zz', subresource: 'proxy'}],
])('%s', (line, route) => {
  const [method, url] = line.split(' ');
  expect(routeOf(method!, url!)).toEqual(route);
});
