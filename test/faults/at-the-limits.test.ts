import {execFileSync, spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {chmodSync} from 'node:fs';
import {open} from 'node:fs/promises';
import {dirname} from 'node:path';
import {gzipSync} from 'node:zlib';
import {expect, it, onTestFinished} from 'vitest';
import {LIMITS} from '../../src/model/limits.js';
import {root} from '../catalogue/run-program.js';
import {linesOf, samplePath, useFolder} from '../run/check/saved-files.js';

const MIB = 1024 * 1024;
const PROGRAM = `${root}/bin/kubectl-reconcile`;
const save = useFolder();
const env: NodeJS.ProcessEnv = {...process.env, KUBECONFIG: '/dev/null'};

/** A run that passes either cap is killed, and so has no exit code. */
function capped(heapMb: number, ...args: string[]) {
  const words = [`--max-old-space-size=${heapMb}`, PROGRAM, ...args];
  return spawnSync(process.execPath, words, {env, encoding: 'utf8', timeout: 120_000, killSignal: 'SIGKILL'});
}

const nested = (depth: number) => `${'['.repeat(depth)}${']'.repeat(depth)}`;
const LAST = '\n---\nkind: Last';
/** Only a file that was read to its end is refused for its last object, and that takes no cluster. */
const readToEnd = (path: string, line: number) =>
  `error: ${path}:${line}: it is not a Kubernetes object. Give it an apiVersion.\n`;
const manifest = (value: string) => `{apiVersion: v1, kind: A, metadata: {name: a}, a: ${value}}${LAST}`;
/** Those of `manifest('')`. */
const OWN_TOKENS = 35;

it.each<[string, number, (over: number) => string, RegExp]>([
  ['size', 256, (over) => manifest('x'.repeat(LIMITS.yamlFile - manifest('').length + over)), /larger than .* 32 MiB/],
  [
    'tokens',
    768,
    // A list of one-letter items takes the most memory for its tokens.
    (over) => manifest(`[${'x,'.repeat((LIMITS.yamlTokens - OWN_TOKENS - 3) / 2)}x${' '.repeat(over)}]`),
    /limit of 1,500,000 YAML tokens at line 3/,
  ],
  ['quoted text', 256, (over) => manifest(`"${'x'.repeat(LIMITS.yamlQuoted + over)}"`), /4 MiB .* quotes at line 1/],
  ['nesting', 64, (over) => manifest(nested(LIMITS.nesting - 1 + over)), /256 levels deep at line 1/],
  [
    'aliases',
    64,
    (over) => manifest(`[&a ${'x'.repeat(4095)}${', *a'.repeat(LIMITS.yamlAliases / 4096 + over)}]`),
    /expand to more than 4 MiB at line 1/,
  ],
])('stress reads a manifest at the limit on %s, and refuses one past it', (_, heapMb, content, refusal) => {
  const path = save('manifest.yaml', content(0));
  expect(capped(heapMb, 'stress', '-f', path)).toMatchObject({status: 2, stderr: readToEnd(path, 3)});
  const {status, stderr} = capped(heapMb, 'stress', '-f', save('manifest.yaml', content(1)));
  expect(stderr).toMatch(refusal);
  expect([status, stderr.split('\n')]).toEqual([2, [expect.stringContaining(`error: ${path} `), '']]);
});

it.each([
  ['-k', 'kubectl'],
  ['--helm', 'helm'],
])('stress reads as much from %s as from a file, and no more', (flag, program) => {
  const folder = dirname(save('built/kustomization.yaml'));
  chmodSync(save(`built/${program}`, `#!/bin/sh\nexec cat '${folder}/output'\n`), 0o700);
  env.PATH = `${folder}:${process.env.PATH}`;
  onTestFinished(() => void (env.PATH = process.env.PATH));
  const said = (bytes: number) => {
    save('built/output', '---\nkind: Last\n#'.padEnd(bytes, '#'));
    return capped(256, 'stress', '--sandbox', flag, folder).stderr;
  };
  expect(said(LIMITS.yamlFile)).toMatch(/^error: the output of .*:2: it is not a Kubernetes object/);
  expect(said(LIMITS.yamlFile + 1)).toMatch(/^error: the output of .* is larger than the limit of 32 MiB/);
});

/** About as dense as what controller-gen writes. */
function crds(megabytes: number): string {
  const [indent, sentence] = [' '.repeat(16), 'Says what the field is for, in one line of many.'];
  const field = (at: number) =>
    [`f${at}:`, '  description: |-', ...Array(3).fill(`    ${sentence}`), '  type: string'].map(
      (line) => indent + line,
    );
  const head = 'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nmetadata: {name: a}\nproperties:';
  const crd = [head, ...Array.from({length: 3400}, (_, at) => field(at)).flat()].join('\n');
  return Array(megabytes).fill(crd).join('\n---\n');
}

it('stress reads 20 MB of CRDs in a small heap, and names the line of a mistake at their end', () => {
  const text = crds(20) + LAST;
  const path = save('crds.yaml', text);
  expect(text.length).toBeGreaterThan(20e6);
  expect(capped(192, 'stress', '-f', path).stderr).toBe(readToEnd(path, text.split('\n').length));
});

it('stress reads a List in JSON whose text is mostly in quotes, in a small heap', () => {
  const item = {apiVersion: 'v1', kind: 'A', metadata: {name: 'a'}, description: 'x'.repeat(5000)};
  const path = save(
    'list.json',
    JSON.stringify({apiVersion: 'v1', kind: 'List', items: Array(2000).fill(item)}) + LAST,
  );
  expect(capped(128, 'stress', '-f', path).stderr).toBe(readToEnd(path, 3));
});

it.each([
  ['parses', '-f', crds(10) + LAST],
  ['waits for the rest of', '-f', undefined],
  ['waits for the rest of', '--config', undefined],
])('stress obeys SIGTERM while it %s %s', async (_, flag, whole) => {
  const path = `${save('pipes/.keep')}${flag}${whole?.length}`;
  execFileSync('mkfifo', [path]);
  const child = spawn(process.execPath, [PROGRAM, 'stress', flag, path], {env});
  const [stderr, closed] = [child.stderr.toArray(), once(child, 'close')];
  const pipe = await open(path, 'w');
  await pipe.writeFile(whole ?? '# more to come\n');
  if (whole) await pipe.close();
  child.kill('SIGTERM');
  // Elsewhere a read that waits on a pipe holds up the exit.
  if (process.platform !== 'linux') await pipe.close();
  const [code] = await closed;
  await pipe.close();
  expect([code, (await stderr).join('')]).toEqual([2, 'error: interrupted before there was anything to judge\n']);
});

const conflict = linesOf(samplePath('causes')).find((line) => line.includes('"code":409'))!;
const withBody = (body: string) => conflict.replace(/}$/, `,"requestObject":${body}}`);
const eventOf = (bytes: number, start = '') =>
  withBody(`"${start}${'a'.repeat(bytes - Buffer.byteLength(withBody(`"${start}"`)))}"`);
const KLOG = 'E0304 05:06:07.000000 1 a.go:1] secrets "login" already exists é';
const blank = (bytes: number) => Buffer.alloc(bytes, `${' '.repeat(4095)}\n`);
const blankMib = gzipSync(blank(MIB));

/** A 409 and blank lines, of `bytes` in all. Zeros at the end of a gzip file add to its size and not to its text. */
function gzipOf(bytes: number, size = 0): Buffer {
  const rest = bytes - conflict.length - 1;
  const parts = [
    gzipSync(`${conflict}\n`),
    ...Array(Math.floor(rest / MIB)).fill(blankMib),
    gzipSync(blank(rest % MIB)),
  ];
  const file = Buffer.concat(parts);
  return Buffer.concat([file], Math.max(size, file.length));
}

const layers = (count: number): Buffer => (count === 0 ? Buffer.from(conflict) : gzipSync(layers(count - 1)));
const LARGE_GZIP = 540_000;

it.each<[string, (over: number) => string | Buffer, RegExp]>([
  ['an audit event', (over) => `${eventOf(LIMITS.lineLength + over, 'é')}\n`, /record at line 1 is longer .* 32 MiB/],
  ['an audit line', (over) => `${conflict.padEnd(LIMITS.lineLength + over)}\n`, /line 1 is longer .* 32 MiB/],
  ['a log line', (over) => `${KLOG.padEnd(LIMITS.lineLength - 1 + over, ' a')}\n`, /line 1 is longer .* 32 MiB/],
  ['nesting', (over) => withBody(nested(LIMITS.nesting - 1 + over)), /line 1 is nested deeper .* 256 levels/],
  ['text from a small gzip file', (over) => gzipOf(LIMITS.gzipAllowance + over), /unpacks to more than the limit/],
  [
    'text from a large gzip file',
    (over) => gzipOf(LIMITS.gzipRatio * LARGE_GZIP + over, LARGE_GZIP),
    /unpacks to more than the limit/,
  ],
  ['layers of gzip', (over) => layers(LIMITS.gzipLayers + over), /gzipped more than the limit of 3 times/],
])('check reads a file at the limit on %s, and refuses one past it', (_, content, refusal) => {
  const path = save('input', content(0));
  const {counts} = JSON.parse(capped(256, 'check', path, '-ojson').stdout);
  expect(counts.conflicts + counts.alreadyExists).toBe(1);
  const {status, stderr} = capped(256, 'check', save('input', content(1)));
  expect(stderr).toMatch(refusal);
  expect([status, stderr.split('\n')]).toEqual([2, [expect.stringContaining(`error: ${path}: `), '']]);
});

it('check reads an export on one line that is past the limit, since its records are not', () => {
  const events = ['a', 'b'].map((id) => eventOf(LIMITS.lineLength / 2).replace(/"auditID":"./, `"auditID":"${id}`));
  const {counts} = JSON.parse(capped(256, 'check', save('input', `[${events.join()}]`), '-ojson').stdout);
  expect(counts.conflicts + counts.alreadyExists).toBe(2);
});

it('stress takes as many shards as the limit, and no more', () => {
  const path = save('manifest.yaml', manifest('1'));
  const said = (count: number) => capped(64, 'stress', '-f', path, '--seed', '1', '--shard', `1/${count}`).stderr;
  expect(said(LIMITS.shards)).toBe(readToEnd(path, 3));
  expect(said(LIMITS.shards + 1)).toMatch(/^error: .*the limit is 1000 shards/s);
});
