import {expect, it} from 'vitest';
import {Counters, parseScrape} from '../../../src/sources/metrics/counters.js';

const series = (code: number, dryRun: string, count: number) =>
  `apiserver_request_total{code="${code}",dry_run="${dryRun}",group="apps",resource="deployments",subresource="status",verb="PUT"} ${count}`;
const scrape = (startedAt: number, count: number) =>
  parseScrape(
    [
      series(409, '', count),
      series(409, 'All', count),
      series(200, '', count),
      `process_start_time_seconds ${startedAt}`,
    ].join('\n'),
  )!;

it.each([
  ['a rise', [scrape(10, 7), scrape(10, 7)], [2]],
  ['a counter that fell', [scrape(10, 3)], [3]],
  ['a restart that has already overtaken the old count', [scrape(200, 9)], [9]],
  ['an older replica', [scrape(20, 900), scrape(10, 6), scrape(20, 904)], [1, 4]],
])('follows %s', (_, scrapes, counts) => {
  const counters = new Counters(scrape(10, 5), 100_000);
  expect(scrapes.flatMap((each) => counters.rises(each))).toEqual(
    counts.map((count) => ({resource: 'deployments.apps', subresource: 'status', verb: 'update', count})),
  );
});

it("refuses what is not an API server's metrics", () => {
  expect(parseScrape('<html>')).toBeUndefined();
});
