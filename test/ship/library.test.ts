import {execFile} from 'node:child_process';
import {randomUUID} from 'node:crypto';
import {cp, mkdir, mkdtemp, readFile, realpath, rm, writeFile} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {promisify} from 'node:util';
import {afterAll, beforeAll, expect, test} from 'vitest';
import {kubectl, useControlPlane} from '../support/control-plane.js';
import {controllerCommand, manifest} from '../support/controllers.js';
import {archiveIn, name, releaseFromCopy, root, run} from './packed.js';

const PASSWORD = 'never-print-this-value';
const plane = useControlPlane();
const scratch = await realpath(await mkdtemp(join(tmpdir(), 'library-')));
const project = join(scratch, 'project');
afterAll(() => rm(scratch, {recursive: true, force: true}));

beforeAll(async () => {
  await releaseFromCopy(join(scratch, 'source'));
  await mkdir(project);
  await writeFile(join(project, 'package.json'), '{"type": "module"}');
  await writeFile(join(project, 'reconcile.yaml'), 'this file is never read: true');
  await run(project, 'npm', ['install', '--offline', '--no-audit', archiveIn(join(scratch, 'source'))]);
  for (const types of ['@types/node', 'undici-types']) {
    await cp(join(root, 'node_modules', types), join(project, 'node_modules', types), {recursive: true});
  }
});

/**
 * Runs `body` in a program that imports the library, and gives what it returns. The program must print nothing, end by
 * itself, and find its process as it was. `given` is its input.
 */
async function inProgram(body: string, given: object) {
  const file = join(project, randomUUID());
  const program = `
    import assert from 'node:assert/strict';
    import {writeFileSync} from 'node:fs';
    import v8 from 'node:v8';
    const snapshot = () => ({
      listeners: process.eventNames().map((event) => [event, process.listenerCount(event)]),
      streams: [process.stdout, process.stderr].map((each) => [each.write, each._write, each.listenerCount('error')]),
      stdin: [process.stdin.readableFlowing, process.stdin.destroyed],
      functions: [process.emit, process.exit, process.reallyExit],
      v8Flags: v8.cachedDataVersionTag(),
      env: {...process.env},
      cwd: process.cwd(),
      exitCode: process.exitCode,
    });
    snapshot();
    const before = snapshot();
    const {check, stress, watch} = await import('${name}');
    const given = ${JSON.stringify(given)};
    const result = await (async () => {${body}})();
    assert.deepEqual(snapshot(), before);
    writeFileSync('${file}.json', JSON.stringify(result));`;
  await writeFile(`${file}.js`, program);
  const env = {...process.env, KUBECONFIG: plane.kubeconfig};
  const printed = await promisify(execFile)(process.execPath, [`${file}.js`], {cwd: project, env});
  expect({...printed}).toEqual({stdout: '', stderr: ''});
  return JSON.parse(await readFile(`${file}.json`, 'utf8'));
}

async function widgetRun(controller: string, sample = 'sample.yaml') {
  const files = [manifest('crd.yaml'), manifest(sample)];
  return {files, vary: 'spec.size=3,5', scenario: 'recreate', seed: 1, command: await controllerCommand(controller)};
}

async function scratchNamespaces() {
  const {stdout} = await plane.kubectl(['get', 'namespaces', '-o', 'name']);
  return stdout.split('\n').filter((line) => line && !/^namespace\/(default$|kube-|test-)/.test(line));
}

test('its types compile with nothing but @types/node, and refuse a wrong use', async () => {
  const consumer = `
    import {check, stress, watch, type Entry, type Finding, type Report} from '${name}';
    const entries: Entry[] = [];
    const report: Report = await check({files: 'run.jsonl', signal: AbortSignal.abort(), onEntry: (entry) => entries.push(entry)});
    export const findings: Finding[] = report.findings;
    export const names = entries.map((entry) => entry.type === 'object' && entry.object.metadata.name.length);
    await watch({targets: 'deploy/web', untilConverged: true, onNotice: ({type}) => type === 'conflict'});
    export const {verdict} = await stress({files: ['a.yaml'], vary: [{path: 'spec.size', values: [1, 3]}], sandbox: true});
    export const {plans} = await stress({config: 'reconcile.yaml', dryRun: true, expect: [{rule: 'true'}]});
    // @ts-expect-error
    void (report.verdict === 'nope');
    // @ts-expect-error
    void report.findings[0]?.object.colour;
    // @ts-expect-error
    await stress({timeout: 30});
    // @ts-expect-error
    await check({});`;
  await writeFile(join(project, 'consumer.ts'), consumer);
  const flags = '--strict --noEmit --exactOptionalPropertyTypes --module nodenext --lib es2023 --types node'.split(' ');
  const tsc = run(project, process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), ...flags, 'consumer.ts']);
  expect(await tsc.catch((error) => error.stdout + error.message)).toBe('');
  const types = await readFile(join(project, 'node_modules', name, 'dist/index.d.ts'), 'utf8');
  expect(types.replace(/\/\*\*.*\*\//g, '')).not.toMatch(/\b(any|import)\b/);
});

test('stress hides Secrets from its callbacks, and check gives what the command prints', async () => {
  const {report, heard, checked} = await inProgram(
    `const heard = {entries: [], notices: [], progress: []};
    const report = await stress({
      ...given,
      yes: true,
      record: 'run.jsonl',
      report: 'run.html',
      onEntry: (entry) => heard.entries.push(entry),
      onNotice: (notice) => heard.notices.push(notice),
      onProgress: (message) => heard.progress.push(message),
    });
    return {report, heard, checked: await check({files: 'run.jsonl'})};`,
    await widgetRun('spills-secret', 'sample-with-secret.yaml'),
  );
  expect(report).toMatchObject({command: 'stress', seed: 1, verdict: 'pass'});
  expect([heard.entries[0].type, heard.entries.at(-1).type]).toEqual(['run', 'end']);
  expect(JSON.stringify(heard.entries)).toMatch(/postgres:\/\/u+:<redacted:/);
  expect(Math.min(heard.notices.length, heard.progress.length)).toBeGreaterThan(0);
  for (const spelling of [PASSWORD, btoa(PASSWORD)]) expect(JSON.stringify([report, heard])).not.toContain(spelling);
  expect(await readFile(join(project, 'run.html'), 'utf8')).toContain('widget/sample');
  const printed = await kubectl(['reconcile-check', 'run.jsonl', '--no-config', '-o', 'json'], {cwd: project});
  expect(checked).toEqual(JSON.parse(printed.stdout));
});

test('stress creates nothing without consent, and cleans up after an abort', async () => {
  const {unasked, declined, previews, dry, aborted} = await inProgram(
    `const messageOf = (error) => error.message;
    const previews = [];
    const ending = new AbortController();
    const onEntry = ({type}) => type === 'trial' && ending.abort();
    return {
      unasked: await stress(given).catch(messageOf),
      declined: await stress({...given, confirm: (each) => previews.push(...each) < 0}).catch(messageOf),
      previews,
      dry: await stress({...given, dryRun: true}),
      aborted: await stress({...given, scenario: undefined, confirm: async () => true, signal: ending.signal, onEntry}),
    };`,
    await widgetRun('correct'),
  );
  expect(unasked).toMatch(/^This would create objects in .*Pass yes: true/);
  expect(declined).toBe('Cancelled. Nothing was changed.');
  expect(previews).toMatchObject([{target: 'Widget sample'}]);
  expect(dry).toEqual({plans: [expect.objectContaining({target: 'Widget sample'})]});
  expect(aborted.verdict).toBe('inconclusive');
  expect(await scratchNamespaces()).toEqual([]);
});

test('stress runs a named file in a sandbox of its own', async () => {
  await writeFile(
    join(project, 'e2e.yaml'),
    JSON.stringify({version: 1, sandbox: true, ...(await widgetRun('correct'))}),
  );
  const report = await inProgram(`return stress({config: 'e2e.yaml', seed: 7});`, {});
  expect(report).toMatchObject({verdict: 'pass', seed: 7});
});

test('watch ends on convergence, on an abort, or when a callback throws', async () => {
  const namespace = await plane.namespace();
  await plane.kubectl(['create', 'deployment', 'web', '--image=nginx', '-n', namespace]);
  await plane.kubectl(['rollout', 'status', 'deploy/web', '-n', namespace]);
  const {converged, aborted, thrown} = await inProgram(
    `const ending = new AbortController();
    const onProgress = ({text}) => text.startsWith('Watching') && ending.abort();
    return {
      converged: await watch({...given, untilConverged: true}),
      aborted: await watch({...given, signal: ending.signal, onProgress}),
      thrown: await watch({...given, onEntry: () => assert.fail('from the callback')}).catch((error) => error.message),
    };`,
    {targets: 'deploy/web', namespace},
  );
  expect(converged).toMatchObject({command: 'watch', verdict: 'pass'});
  expect(aborted).toMatchObject({command: 'watch', subject: 'deploy/web'});
  expect(thrown).toBe('from the callback');
});
