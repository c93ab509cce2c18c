import fc from 'fast-check';
import {expect, test} from 'vitest';
import {parseRejection} from '../../src/kube/rejection.js';

const web = {resource: 'deployments.apps', namespace: 'shop', name: 'web'};
const secret = {resource: 'secrets', namespace: 'shop', name: 'key'};
const on = (resource: string, name = 'web') => `Operation cannot be fulfilled on ${resource} "${name}": `;
const MODIFIED = 'the object has been modified; please apply your changes to the latest version and try again';

test.each([
  ['stale-version', 'Conflict', on('deployments.apps') + MODIFIED],
  [
    'precondition',
    'Conflict',
    `${on('deployments.apps')}StorageError: invalid object, Precondition failed: UID in precondition: a`,
  ],
  [
    'precondition',
    'Conflict',
    `${on('Deployment.apps')}the UID in the precondition (a) does not match the UID in record (b)`,
  ],
  [
    'precondition',
    'Conflict',
    `${on('Deployment.apps')}the ResourceVersion in the precondition (1) does not match the ResourceVersion in record (2). The object might have been modified`,
  ],
  ['apply', 'Conflict', 'Apply failed with 2 conflicts: conflicts with "a":\n- .spec.replicas\n- .spec.paused'],
  ['exists', 'AlreadyExists', 'deployments.apps "web" already exists'],
  ['being-deleted', 'AlreadyExists', 'object is being deleted: deployments.apps "web" already exists'],
  ['other', 'Conflict', `${on('deployments.apps')}something new`],
])('%s, from the message alone', (conflictCase, reason, message) => {
  expect(parseRejection({code: 409, message}, web)).toEqual({case: conflictCase, reason, message});
});

test('the quota is the contended object, by message or by details', () => {
  const pod = {resource: 'pods', namespace: 'shop'};
  const quota = {resource: 'resourcequotas', namespace: 'shop', name: 'q'};
  expect(parseRejection({code: 409, message: on('resourcequotas', 'q') + MODIFIED}, pod).contended).toEqual(quota);
  expect(parseRejection({code: 409, details: {kind: 'resourcequotas', name: 'q'}}, pod).contended).toEqual(quota);
});

test('the written object under another spelling is not a second object', () => {
  const event = {resource: 'events.events.k8s.io', name: 'web'};
  expect(parseRejection({code: 409, message: on('events') + MODIFIED}, event).contended).toBeUndefined();
  const pod = {resource: 'pods', name: 'web'};
  expect(parseRejection({code: 409, message: `${on('pods/binding')}already assigned`}, pod).contended).toBeUndefined();
});

test('with no message, the reason or the code is used', () => {
  expect(parseRejection({code: 409, reason: 'AlreadyExists'}, web).case).toBe('exists');
  expect(parseRejection({code: 422}, web)).toEqual({reason: 'Invalid', message: ''});
});

test("a Secret's value never survives, wherever the server or a webhook puts it", () => {
  fc.assert(
    fc.property(fc.constantFrom(400, 403, 409, 422, 500), fc.string(), fc.string(), (code, before, after) => {
      const message = `${before}hunter2${after}`;
      const status = {code, reason: message, message, details: {causes: [{field: message}]}};
      expect(JSON.stringify(parseRejection(status, secret))).not.toContain('hunter2');
    }),
    {seed: 1},
  );
});

test.each([
  'secrets "key" not found',
  'secrets "key" is forbidden: unable to create new content in namespace shop because it is being terminated',
  'secrets "key" is forbidden: exceeded quota: q, requested: count/secrets=1, used: count/secrets=2, limited: count/secrets=2',
])('a message made of names is kept: %s', (message) => {
  expect(parseRejection({code: 403, message}, secret).message).toBe(message);
});
