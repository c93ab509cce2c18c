import {expect, test} from 'vitest';
import {rememberSecret} from '../../../../src/model/redact.js';
import {systemClock} from '../../../../src/process/clock.js';
import {Attribution} from '../../../../src/run/stress/copies/attribution.js';
import {ControllerActivity} from '../../../../src/run/stress/trials/controller-activity.js';
import type {Copy} from '../../../../src/run/stress/copies/copy.js';

test.for([
  ['the name', 'sample.reconcile-k3x9q001.svc', 'dial tcp: lookup VALUE: no such host'],
  ['the address', '10.96.100.200:5432', 'dial tcp VALUE: i/o timeout'],
  ['the whole message', 'could not connect to reconcile-k3x9q001', 'waiting: VALUE'],
] as const)('a failed connection counts for its trial, though a Secret holds %s', ([, value, line]) => {
  const live = new Map([['uid', {object: {spec: {clusterIP: '10.96.100.200'}}}]]);
  const copy = {id: 'k3x9q001', live, naming: {}} as unknown as Copy;
  const attribution = new Attribution('k3x9q');
  attribution.add(copy);
  rememberSecret({apiVersion: 'v1', kind: 'Secret', stringData: {value}});
  const activity = new ControllerActivity(attribution, systemClock);
  activity.takeLine(line.replace('VALUE', value));
  expect(activity.applicationWait(copy, 0)?.replace(/<redacted:\w+>/, 'VALUE')).toBe(`it could not connect: ${line}`);
});
