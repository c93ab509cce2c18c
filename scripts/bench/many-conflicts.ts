import {createWriteStream, statSync} from 'node:fs';
import {join} from 'node:path';
import {pipeline} from 'node:stream/promises';
import {pathToFileURL} from 'node:url';
import {chromium} from 'playwright-core';
import type {Report} from '../../src/model/report.js';
import {findOnPath} from '../../src/files/executable.js';
import {count, megabytes, seconds, type Benchmark} from './benchmark.js';
import {launch} from './program.js';

const START = Date.UTC(2026, 0, 15);

export const manyConflicts: Benchmark = {
  name: 'conflicts',
  async run(rig) {
    const objects = rig.scaled(100_000);
    const [log, page] = [join(rig.folder, 'audit.log'), join(rig.folder, 'report.html')];
    await pipeline(linesFor(objects), createWriteStream(log));
    const reports = ['html', 'json', 'xml', 'md'].flatMap((type) => ['--report', join(rig.folder, `report.${type}`)]);
    const check = await launch(rig, ['kubectl', 'reconcile-check', log, '-o', 'json', ...reports]);
    const {peakMb, stderr} = await check.done;
    if ((JSON.parse(check.stdout()) as Report).counts.conflicts !== objects)
      throw new Error(`It missed 409s. ${stderr}`);
    const openSeconds = await timeToOpen(page);
    const what = `Memory for ${count(objects)} distinct 409s, with all four reports`;
    const opened = `${seconds(openSeconds)}, for ${megabytes(statSync(page).size / 1e6)}`;
    return [
      {what, ours: megabytes(peakMb), value: peakMb, unit: 'MB', atMost: 250},
      {what: 'Time until Chromium has drawn that page', ours: opened, value: openSeconds, unit: 's', atMost: 2},
    ];
  },
};

/** On each object a rival writes, the controller gets a Conflict, and its retry goes through. */
function* linesFor(objects: number) {
  for (let index = 0; index < objects; index++)
    yield eventOf(index, 0, 'rival', 200) + eventOf(index, 1, 'operator', 409) + eventOf(index, 2, 'operator', 200);
}

function eventOf(index: number, step: number, client: string, code: number) {
  const [name, at] = [`widget-${index}`, START + 40 * index + 10 * step];
  const message = `Operation cannot be fulfilled on widgets.example.com "${name}": the object has been modified; please apply your changes to the latest version and try again`;
  const event = {
    kind: 'Event',
    apiVersion: 'audit.k8s.io/v1',
    level: 'Metadata',
    auditID: `${index}-${step}`,
    stage: 'ResponseComplete',
    requestURI: `/apis/example.com/v1/namespaces/shop/widgets/${name}`,
    verb: 'update',
    user: {username: client},
    sourceIPs: ['127.0.0.1'],
    userAgent: `${client}/1.0`,
    objectRef: {
      ...{resource: 'widgets', namespace: 'shop', name, apiGroup: 'example.com', apiVersion: 'v1'},
      resourceVersion: String(2 * index + (step === 2 ? 2 : 1)),
    },
    responseStatus: {metadata: {}, ...(code === 409 && {status: 'Failure', message, reason: 'Conflict'}), code},
    requestReceivedTimestamp: new Date(at).toISOString(),
    stageTimestamp: new Date(at + 5).toISOString(),
  };
  return `${JSON.stringify(event)}\n`;
}

async function timeToOpen(file: string) {
  const executablePath = findOnPath('chromium', process.env);
  if (!executablePath) throw new Error('Put chromium on the PATH.');
  const browser = await chromium.launch({executablePath});
  try {
    const page = await browser.newPage();
    const began = performance.now();
    await page.goto(pathToFileURL(file).href);
    await page.waitForSelector('#chart canvas');
    return (performance.now() - began) / 1000;
  } finally {
    await browser.close();
  }
}
