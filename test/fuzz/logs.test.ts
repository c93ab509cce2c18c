import {runInNewContext} from 'node:vm';
import fc from 'fast-check';
import {expect, it} from 'vitest';
import {isEntry} from '../../src/model/is-entry.js';
import {LIMITS} from '../../src/model/limits.js';
import {conflictsIn} from '../../src/sources/conflict-messages.js';
import {LogReader} from '../../src/sources/logs/log-reader.js';
import {parseScrape} from '../../src/sources/metrics/counters.js';
import {mutated, runs} from './mutations.js';

const STALE = 'Operation cannot be fulfilled on deployments.apps "web": the object has been modified';
const MESSAGES = [
  STALE,
  'object is being deleted: pods "a" already exists',
  'Operation cannot be fulfilled on Pod "a": the UID in the precondition (1) does not match the UID in record (2)',
  'Apply failed with 2 conflicts: conflicts with "hpa" using apps/v1:\n- .spec.replicas\n- .spec.a[name="a"].image',
];
const TIME = '2025-03-04T05:06:07Z';
const KLOG = 'E0304 05:06:07.000000 1 a.go:1] ';
const fields = JSON.stringify({level: 'error', ts: TIME, msg: 'Failed', namespace: 'shop', error: STALE});
const LINES = {
  klog: `${KLOG}"Failed" pod="shop/web" object={"namespace":"shop"} err=${JSON.stringify(STALE)}`,
  JSON: fields,
  'zap console': `${TIME}\tERROR\tFailed\t${fields}`,
  logrus: `time="${TIME}" level=error msg=${JSON.stringify(STALE)} namespace=shop`,
  kopf: `[2025-03-04 05:06:07,000] kopf.objects [ERROR   ] [shop/a] ${STALE}`,
  fabric8: `2025-03-04 05:06:07,000 ERROR [a.B] Failure executing: PUT at: https://a.invalid/api/v1/pods/a. ${STALE}`,
  'kube-rs': `${TIME}  WARN reconciling object{object.ref=Widget.v1.example.com/a.shop}: app: ${STALE}`,
  CRI: `${TIME} stderr P ${KLOG}${STALE}`,
  Docker: JSON.stringify({log: `${KLOG}${STALE}\n`, time: TIME}),
  traceback: `Traceback (most recent call last):\n  File "a.py", line 1\nApiException: ${STALE}`,
};

const recordable = (write: object, at = 0) => isEntry({seq: 1, at, type: 'write', ...write});

it.each(Object.entries(LINES))('gives only well-formed 409s from damaged %s lines', (_, line) => {
  const property = fc.property(mutated(line), (text) => {
    const reader = new LogReader(Date.parse(TIME));
    const read = [...text.split('\n'), line].map((each) => reader.read(each));
    return read.every(
      ({at, conflicts}) => !Number.isNaN(at) && conflicts.every((conflict) => recordable(conflict, at)),
    );
  });
  fc.assert(property, runs(500));
});

it('finds the same 409s in a message however often it is quoted', () => {
  const property = fc.property(mutated(...MESSAGES), (text) => {
    const conflicts = conflictsIn(text, 'events', 'shop');
    expect(conflicts.every((conflict) => recordable(conflict))).toBe(true);
    if (/^[ -[\]-~]*$/.test(text))
      expect(conflictsIn(JSON.stringify(JSON.stringify(text)), 'events', 'shop')).toEqual(conflicts);
  });
  fc.assert(property, runs(1000));
});

/** A regular expression that backtracks for hours can't be stopped by the test's own timeout. */
function namesIn(line: string): unknown[] {
  const read = () => new LogReader().read(line).conflicts.map(({name}) => name);
  return runInNewContext('read()', {read}, {timeout: 60_000});
}

it.each([
  [TIME, ' '],
  [`${TIME}  ERROR `, ' {"'],
  ['', `${TIME} `],
  ['', ' level=a '],
  ['', ' ERRO[0'],
  ['', '12:00:00.000 ['],
  ['', ' File "'],
  ['', 'a.'],
  ['', '\\'],
  [KLOG, ' a={'],
])('gets through %j followed by megabytes of %j', (start, part) => {
  expect(namesIn(`${start}${part.repeat(2_000_000 / part.length)} ${STALE}`)).toEqual(['web']);
});

it.each([`${KLOG}a="`, 'Apply failed with 1 conflict: conflict with "a": '])(
  'reads a line of the greatest length that starts %j',
  (start) => {
    const line = `${start} ${STALE} `.replace(' Op', `${'.a'.repeat(LIMITS.lineLength / 2 - 500)}" Op`);
    expect(namesIn(line)).toContain('web');
  },
);

it('gives only finite counts from damaged metrics', () => {
  const series = 'apiserver_request_total{code="409",dry_run="",group="apps",resource="deployments",verb="PUT"} 3';
  const property = fc.property(mutated(`${series}\nprocess_start_time_seconds 1.7e+09\n`), (text) =>
    [...(parseScrape(text)?.conflicts.values() ?? [])].every(({count}) => Number.isFinite(count)),
  );
  fc.assert(property, runs(1000));
});
