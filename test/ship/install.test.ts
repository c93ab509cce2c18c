import {createHash} from 'node:crypto';
import {mkdir, mkdtemp, readdir, readFile, realpath, rename, rm, symlink} from 'node:fs/promises';
import {tmpdir} from 'node:os';
import {basename, dirname, join} from 'node:path';
import {afterAll, beforeAll, expect, test} from 'vitest';
import {parse} from 'yaml';
import {kubectl} from '../support/control-plane.js';
import {controllerCommand, manifest} from '../support/controllers.js';
import {archiveIn, name, releaseFromCopy, root, run, version} from './packed.js';

const MANIFESTS = ['', '-watch', '-stress', '-check'].map((each) => `krew/reconcile${each}.yaml`);
const QUIETLY = ['--prefer-offline', '--no-audit', '--no-fund'];

const scratch = await realpath(await mkdtemp(join(tmpdir(), 'install-')));
const source = join(scratch, 'source');
const archive = archiveIn(source);
afterAll(() => rm(scratch, {recursive: true, force: true}));

async function folder(...parts: string[]) {
  await mkdir(join(scratch, ...parts), {recursive: true});
  return join(scratch, ...parts);
}

beforeAll(() => releaseFromCopy(source));

/** kubectl in an empty folder, with no plugins but those in `bin`. */
async function userOf(bin: string) {
  const cwd = await mkdtemp(join(scratch, 'elsewhere-'));
  await symlink(process.execPath, join(bin, 'node'));
  return (...args: string[]) => kubectl(args, {cwd, env: {PATH: `${bin}:/usr/bin:/bin`, NODE_PATH: undefined}});
}

async function expectToWork(bin: string) {
  const user = await userOf(bin);
  for (const plugin of ['reconcile', 'reconcile-watch', 'reconcile-stress', 'reconcile-check']) {
    expect(await user(plugin, '--version')).toEqual({code: 0, stdout: `${name} ${version}\n`, stderr: ''});
  }
  expect((await user('__complete', 'reconcile', 'dem')).stdout).toMatch(/^demo\t/);
  expect((await user('__complete', 'reconcile-stress', '--scenario', 'bur')).stdout).toMatch(/^burst\t/);

  const stress = await user(
    ...['reconcile-stress', '-f', manifest('crd.yaml'), '-f', manifest('sample.yaml'), '--vary', 'spec.size=3,5'],
    ...['--scenario', 'burst', '--seed', '1', '--sandbox', '--record', 'run.jsonl', '-o', 'json'],
    ...['--', ...(await controllerCommand('correct'))],
  );
  expect(stress.code, stress.stdout + stress.stderr).toBe(0);
  expect(JSON.parse(stress.stdout).verdict).toBe('pass');
  expect(await user('reconcile-check', 'run.jsonl', '--report', 'run.html')).toMatchObject({code: 0});
}

test.concurrent('the tarball installs offline and alone, and runs a stress', async () => {
  const prefix = await folder('from-tarball');
  await run(scratch, 'npm', ['install', '--global', '--offline', '--prefix', prefix, archive, '--no-audit']);
  expect(await readdir(join(prefix, 'lib/node_modules', name))).not.toContain('node_modules');
  await expectToWork(join(prefix, 'bin'));
});

test.concurrent('a git URL installs, and runs a stress', async () => {
  const prefix = await folder('from-git');
  await run(scratch, 'npm', ['install', '--global', '--prefix', prefix, `git+file://${source}`, ...QUIETLY]);
  expect(await readdir(join(prefix, 'lib/node_modules', name, 'dist'))).toContain('index.d.ts');
  await expectToWork(join(prefix, 'bin'));
});

test.concurrent('the Krew manifests, followed as Krew follows them, give plugins that run a stress', async () => {
  const bin = await folder('krew/bin');
  const sha256 = createHash('sha256')
    .update(await readFile(archive))
    .digest('hex');
  expect(await run(scratch, 'tar', ['-tvzf', archive]), 'Krew refuses links').not.toMatch(/^[lh]/m);
  for (const file of MANIFESTS) {
    const {metadata, spec} = parse(await readFile(join(source, file), 'utf8'));
    const [platform] = spec.platforms;
    expect(platform.sha256).toBe(sha256);
    expect(join(source, platform.uri)).toBe(archive);
    const unpacked = await folder('krew/downloads', metadata.name);
    const store = await folder('krew/store', metadata.name, spec.version);
    await run(unpacked, 'tar', ['-xzf', archive]);
    for (const {from, to} of platform.files) await rename(join(unpacked, from), join(store, to, basename(from)));
    expect(await readdir(store)).toContain('LICENSE');
    await symlink(join(store, platform.bin), join(bin, `kubectl-${metadata.name.replaceAll('-', '_')}`));
  }
  const docs = await readFile(join(root, 'docs/start.md'), 'utf8');
  const [, addCompletion = ''] = /```sh\n(for plugin in [^`]+)```/.exec(docs) ?? [];
  await run(scratch, 'sh', ['-ec', addCompletion], {KREW_ROOT: dirname(bin)});
  await expectToWork(bin);
});

test('the checked-in manifests differ from fresh ones only in the sha256', async () => {
  const text = async (path: string) => (await readFile(path, 'utf8')).replace(/sha256: \w{64}/, '');
  for (const file of ['plugin.yaml', ...MANIFESTS])
    expect(await text(join(root, file))).toBe(await text(join(source, file)));
});

test.each(MANIFESTS)("%s has the name and the line lengths that Krew's index asks for", async (file) => {
  const {metadata, spec} = parse(await readFile(join(root, file), 'utf8'));
  expect(basename(file)).toBe(`${metadata.name}.yaml`);
  expect(spec.shortDescription).toMatch(/^.{1,50}$/);
  expect(`${spec.description}\n${spec.caveats}`).not.toMatch(/.{81}/);
});

test('the notices cover the packages in the bundles, and no tool', async () => {
  const read = (file: string) => run(scratch, 'tar', ['-xzOf', archive, `package/dist/${file}`]);
  const notices = await read('THIRD-PARTY-NOTICES.txt');
  const listed = [...notices.matchAll(/^={80}\n(\S+) /gm)].map((match) => match[1]);
  expect(listed).toEqual(expect.arrayContaining(['@oclif/core', 'yaml', 'zod', 'echarts', 'zrender']));
  expect(listed).not.toContain('vitest');
  expect(notices).toContain((await readFile(join(root, 'node_modules/yaml/LICENSE'), 'utf8')).trim());

  // esbuild heads each module's code with its path, which confirms the list independently.
  for (const file of await readdir(join(source, 'dist'))) {
    const code = await readFile(join(source, 'dist', file), 'utf8');
    const bundled = [...code.matchAll(/^\/\/ \S*node_modules\/((?:@[^/]+\/)?[^/]+)\//gm)].map((match) => match[1]);
    expect(listed, file).toEqual(expect.arrayContaining([...new Set(bundled)]));
  }
});
