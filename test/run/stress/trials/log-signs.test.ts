import {expect, it} from 'vitest';
import {shapeOf, signIn} from '../../../../src/run/stress/trials/log-signs.js';

it.each([
  ['{"level":"error","msg":"Reconciler error","error":"dial tcp 127.1.0.4:6379: connect: connection refused"}', 'dial'],
  ['E0101 10:00:00.1 sync.go:9] lookup db.shop.svc on 127.0.0.53:53: no such host', 'dial'],
  ['ClientConnectorError: Cannot connect to host db.shop:8787 ssl:default', 'dial'],
  ['java.net.UnknownHostException: db.shop.svc', 'dial'],
  ['2025-01-01T00:00:00Z\tERROR\tReconciler error\t{"error": "bad size"}', 'error'],
  ['time="now" level=error msg="bad size"', 'error'],
  ['ERROR Reconciler error {"error": "the object has been modified"}', undefined],
  ['INFO failed calling webhook "a.b": dial tcp 127.0.0.1:9443: connection refused', undefined],
  ['INFO no error here', undefined],
])('reads %s as %s', (line, kind) => {
  expect(signIn(line)?.kind).toBe(kind);
});

it('quotes the part of a long line that tells of the connection', () => {
  const {quote} = signIn(`${'x'.repeat(900)} dial tcp 127.1.0.4:6379: refused ${'y'.repeat(900)}`)!;
  expect(quote).toContain('dial tcp 127.1.0.4:6379');
  expect(quote.length).toBeLessThan(300);
});

it('gives lines one shape if only times, addresses and generated names differ', () => {
  const line = (pod: string, id: string, what: string) =>
    `10:00:0${id.length} ${what} web-${pod} id=${id} at 127.1.0.${id.length}`;
  expect(shapeOf(line('xbcdf', 'beef-12', 'cannot scale'))).toBe(shapeOf(line('k2wzt', 'fade', 'cannot scale')));
  expect(shapeOf(line('xbcdf', 'beef', 'cannot scale'))).not.toBe(shapeOf(line('xbcdf', 'beef', 'cannot probe')));
});
