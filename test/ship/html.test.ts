import {existsSync} from 'node:fs';
import {mkdtemp, readFile, rm, writeFile} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {delimiter, join} from 'node:path';
import {pathToFileURL} from 'node:url';
import {chromium, type Browser, type Page} from 'playwright-core';
import {afterAll, afterEach, beforeAll, expect, it} from 'vitest';
import {FORMAT} from '../../src/files/recording.js';
import type {Report} from '../../src/model/report.js';
import {catalogueArgs, FLAWED} from '../catalogue/catalogue.js';
import {kubectl, until} from '../support/control-plane.js';

const OFFLINE = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];
const START = Date.UTC(2026, 0, 1);

let browser: Browser;
let folder: string;
/** Console errors, uncaught exceptions and requests: any of them fails the test. */
let trouble: string[] = [];

beforeAll(async () => {
  const executablePath = (process.env.PATH ?? '')
    .split(delimiter)
    .flatMap((dir) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(dir, name)))
    .find((path) => existsSync(path));
  if (!executablePath) throw new Error('These tests need chromium on PATH.');
  folder = await mkdtemp(join(tmpdir(), 'html-report-'));
  browser = await chromium.launch({executablePath, args: OFFLINE});
});

afterEach(async () => {
  for (const context of browser.contexts()) await context.close();
  const seen = trouble;
  trouble = [];
  expect(seen).toEqual([]);
});

afterAll(async () => {
  await browser?.close();
  await rm(folder, {recursive: true, force: true});
});

async function open(file: string) {
  const url = pathToFileURL(file).href;
  const page = await browser.newPage({viewport: {width: 1280, height: 1000}, offline: true});
  page.on('console', (message) => ['error', 'warning'].includes(message.type()) && trouble.push(message.text()));
  page.on('pageerror', (error) => trouble.push(String(error)));
  page.on('request', (request) => request.url() !== url && trouble.push(request.url()));
  await page.goto(url);
  await page.locator('#chart canvas').first().waitFor();
  return page;
}

const shows = (page: Page, text: string | RegExp) => page.locator('#selection', {hasText: text}).waitFor();
const rangeOf = (page: Page) => page.locator('#range').innerText();

/** Opens the report of a watch that saw these entries, 5ms apart. */
async function openWatch(name: string, subject: string, drafts: object[]) {
  const run = {type: 'run', command: 'watch', subject, settings: {timeoutMs: 30_000, quietMs: 2000}};
  const entries = [run, ...drafts, {type: 'end', reason: 'finished'}].map((draft, index) => ({
    seq: index + 1,
    at: START + index * 5,
    ...draft,
  }));
  const [recording, file] = [join(folder, `${name}.jsonl`), join(folder, `${name}.html`)];
  await writeFile(
    recording,
    [{format: FORMAT, version: 1}, ...entries].map((line) => `${JSON.stringify(line)}\n`).join(''),
  );
  const {code, stderr} = await kubectl(['reconcile-check', recording, '--report', file, '-o', 'json']);
  expect(code, stderr).not.toBe(2);
  return open(file);
}

function widget(name: string, generation: number, spec: object) {
  const metadata = {name, namespace: 'default', uid: name, generation, resourceVersion: String(generation)};
  return {
    type: 'object',
    event: generation === 1 ? 'added' : 'modified',
    resource: 'widgets.example.com',
    role: 'target',
    tree: name,
    object: {apiVersion: 'example.com/v1', kind: 'Widget', metadata, spec, status: {observedGeneration: generation}},
  };
}

it('shows a real failing run: its finding, the 409 and the write that beat it', async () => {
  const file = join(folder, 'stress.html');
  const entry = FLAWED.find(({name}) => name === 'swallows-conflict')!;
  const flags = ['--seed', '1', '--scenario', entry.scenario, '--no-shrink', '--timeout', '8s', '--report', file];
  const {code, stdout, stderr} = await kubectl(await catalogueArgs(entry, flags));
  expect(code, stderr).toBe(1);
  const finding = (JSON.parse(stdout) as Report).findings.find(({rule}) => rule === entry.rule)!;
  const moment = new RegExp(`409 Conflict.*entry ${finding.evidence[0]} `);

  const page = await open(file);
  expect(await page.locator('h1').innerText()).toMatch(/^FAIL/);
  expect(await page.locator('td').allInnerTexts()).toContain(entry.scenario);
  expect(await page.locator('#group option:checked').innerText()).toMatch(/^contention .*: finding$/);
  expect(await page.locator('#legend').innerText()).toContain('injected fault');

  await page.locator('#group').selectOption({index: 0});
  await shows(page, 'Select a mark');
  const link = page.locator('.finding', {hasText: finding.message}).getByText('Show on the timeline').first();
  await link.click();
  await shows(page, moment);

  await page.keyboard.press('w');
  await shows(page, /^(Changed|Request)/);
  expect(await page.locator('#selection ins').count()).toBeGreaterThan(0);
  await page.keyboard.press('Home');
  await shows(page, /^(Created|Request: create)/);
  await link.click();
  await shows(page, moment);
});

it('keeps markup, quotes and escapes from the cluster as text', async () => {
  const text = `</script><img src=x onerror="console.error('ran')"><!-- {a|b} &amp;`;
  const page = await openWatch('markup', text, [
    widget(`${text}\u001b[31m`, 1, {note: 'plain'}),
    widget(`${text}\u001b[31m`, 2, {note: '<b>bold</b>'}),
    {type: 'limit', message: text},
  ]);
  await page.locator('#chart').press('ArrowRight');
  await page.keyboard.press('ArrowRight');
  await shows(page, `Widget ${text}\\u001b[31m`);
  expect(await page.locator('#selection del').allInnerTexts()).toEqual(['− "plain"', '− 1']);
  expect(await page.locator('#selection ins').allInnerTexts()).toContain('+ "<b>bold</b>"');
  expect(await page.locator('h1').innerText()).toContain(text);
  expect(await page.locator('li').allInnerTexts()).toContain(text);
  expect(await page.locator('img, b').count()).toBe(0);
  expect(await readFile(join(folder, 'markup.html'), 'utf8')).not.toContain('\u001b');
});

it('can be clicked, zoomed and walked with 50,000 entries', async () => {
  const drafts = Array.from({length: 50_000}, (_, index) =>
    widget(`w${index % 20}`, Math.floor(index / 20) + 1, {size: index}),
  );
  const page = await openWatch('large', 'widgets', drafts);
  expect(await page.locator('.omission').count()).toBe(0);
  await page.getByText('Show all').click();
  const whole = await rangeOf(page);

  // The middle of the first lane, which is full of marks.
  const chart = page.locator('#chart');
  await chart.click({position: {x: 500, y: 55}});
  await shows(page, /^Changed: specWidget w0 /);

  await page.keyboard.press('End');
  await shows(page, '+ 49980');
  for (let lane = 1; lane < 20; lane++) await page.keyboard.press('ArrowDown');
  await shows(page, 'Widget w19 ');
  expect(await page.locator('#lanes').innerText()).toBe('9 to 20 of 20');

  await page.keyboard.press('+');
  expect(await rangeOf(page)).not.toBe(whole);
  await page.keyboard.press('0');
  expect(await rangeOf(page)).toBe(whole);
  await chart.hover({position: {x: 500, y: 55}});
  await page.keyboard.down('Control');
  await page.mouse.wheel(0, -500);
  await until(async () => (await rangeOf(page)) !== whole, 'the wheel to zoom');
});
