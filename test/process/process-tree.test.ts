import {existsSync, writeFileSync} from 'node:fs';
import {stat, writeFile} from 'node:fs/promises';
import {join} from 'node:path';
import {build} from 'esbuild';
import {expect, onTestFinished, test} from 'vitest';
import {runningProcesses} from '../../src/process/process-table.js';
import {spawnTree} from '../../src/process/process-tree.js';
import {makeScratchDir} from '../../src/process/scratch.js';
import {UserError} from '../../src/model/user-error.js';
import {until} from '../support/control-plane.js';

const isRunning = (pid) => runningProcesses().some((row) => row.pid === Number(pid));

async function start(command, ...args) {
  const tree = await spawnTree(command, args);
  onTestFinished(() => tree.kill());
  return {tree, firstLine: await until(() => tree.lastLines()[0])};
}

async function scratch() {
  const dir = await makeScratchDir();
  onTestFinished(() => dir.remove());
  return dir;
}

test('gives the exit code and all the output, and keeps only the last lines', async () => {
  const lines: string[] = [];
  const tree = await spawnTree('/bin/sh', ['-c', 'seq 100; printf "$WORD $PWD"; exit 7'], {
    env: {...process.env, WORD: 'end'},
    cwd: '/',
    onLine: (line) => lines.push(line),
  });
  expect(await tree.exited).toEqual({code: 7, signal: null});
  expect([lines.length, lines.at(-1)]).toEqual([101, 'end /']);
  expect(tree.lastLines()).toEqual(lines.slice(-40));
});

test.each(['stop', 'kill'] as const)('%s ends a grandchild too, and can be repeated', async (how) => {
  const {tree, firstLine: grandchild} = await start('sh', '-c', 'sleep 600 & echo $!; wait');
  expect(isRunning(grandchild)).toBe(true);
  await tree[how]();
  expect([tree.pid, grandchild].filter(isRunning)).toEqual([]);
  expect((await tree.exited).signal).toBe(how === 'stop' ? 'SIGTERM' : 'SIGKILL');
  await tree[how]();
});

test('stop lets a process finish, and kills one that will not', async () => {
  const polite = await start('sh', '-c', 'trap "echo bye; exit 0" TERM; echo up; while :; do sleep 0.05; done');
  await polite.tree.stop(60_000);
  expect(await polite.tree.exited).toEqual({code: 0, signal: null});
  // The shell may also print "Terminated" on stderr, and lines from two pipes come in either order.
  expect(polite.tree.lastLines()).toContain('bye');

  const deaf = await start('sh', '-c', 'trap "" TERM; echo up; sleep 600');
  await deaf.tree.stop(50);
  expect((await deaf.tree.exited).signal).toBe('SIGKILL');
});

/** Blocks the event loop, as heavy work or a busy machine does, so that no output is read meanwhile. */
function block(ms) {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

function blockUntilEnded(pid) {
  while (isRunning(pid)) block(10);
}

const BYE_ONCE_FILE_EXISTS = 'until [ -e "$0" ]; do sleep 0.02; done; echo bye';

test.each(['stop', 'kill'] as const)('%s keeps the unread output of a child that outlived the command', async (how) => {
  const file = join((await scratch()).path, 'go');
  const {tree, firstLine: child} = await start('sh', '-c', `(${BYE_ONCE_FILE_EXISTS}) & echo $!`, file);
  await tree.exited;
  writeFileSync(file, '');
  blockUntilEnded(child);
  await tree[how]();
  expect(tree.lastLines()).toEqual([child, 'bye']);
});

test('the exit comes after the last output, even if the event loop stalls in between', async () => {
  const {path} = await scratch();
  const [file, ready] = [join(path, 'go'), join(path, 'ready')];
  // With SIGCHLD already pending, Node sees the exit in the same turn as "up", and "bye" only in the next.
  const script = `sleep 600 & echo up; kill -s CHLD $PPID; : > "$1"; ${BYE_ONCE_FILE_EXISTS}`;
  const tree = await spawnTree('sh', ['-c', script, file, ready], {
    onLine(line) {
      if (line !== 'up') return;
      writeFileSync(file, '');
      blockUntilEnded(tree.pid);
      setImmediate(() => block(500));
    },
  });
  onTestFinished(() => tree.kill());
  while (!existsSync(ready)) block(10);
  await tree.exited;
  expect(tree.lastLines()).toEqual(['up', 'bye']);
});

test('stop ends a child that outlived the command', async () => {
  const {tree, firstLine: orphan} = await start('sh', '-c', 'sleep 600 & echo $!');
  await tree.exited;
  expect(isRunning(orphan)).toBe(true);
  await tree.stop();
  expect(isRunning(orphan)).toBe(false);
});

test('stop ends a child that left the process group', async () => {
  const script = `console.log('' + child_process.spawn('sleep', ['600'], {detached: true}).pid)`;
  const {tree, firstLine: child} = await start(process.execPath, '-e', script);
  expect(isRunning(child)).toBe(true);
  await tree.stop();
  expect(isRunning(child)).toBe(false);
});

test('stop ends a daemon whose parent has gone', async () => {
  const {tree, firstLine: daemon} = await start(
    'sh',
    '-c',
    '(setsid sh -c "echo \\$\\$; exec sleep 600" &); sleep 600',
  );
  expect(isRunning(daemon)).toBe(true);
  await tree.stop();
  expect(isRunning(daemon)).toBe(false);
});

test('says why a command cannot start', async () => {
  const {path} = await scratch();
  await writeFile(join(path, 'plain'), '');
  await expect(spawnTree('no-such-command', [])).rejects.toThrow(/"no-such-command": command not found/);
  await expect(spawnTree(join(path, 'plain'), [])).rejects.toThrow(/not executable/);
  await expect(spawnTree('sh', [], {cwd: join(path, 'gone')})).rejects.toThrow(/gone does not exist/);
  await expect(spawnTree('', [])).rejects.toThrow(UserError);
});

test('a scratch folder is private, and can be removed twice', async () => {
  const dir = await scratch();
  expect((await stat(dir.path)).mode & 0o777).toBe(0o700);
  await dir.remove();
  expect(existsSync(dir.path)).toBe(false);
});

const TREE = `
  sleep 600 & child=$!
  env -i setsid sleep 600 & bare=$!
  daemon=$(setsid sleep 600 >/dev/null & echo $!)
  until [ "$(cat /proc/$bare/comm /proc/$daemon/comm | uniq)" = sleep ]; do sleep 0.05; done
  echo $$ $child $bare $daemon; wait`;

test('a tree, with its other sessions, and a scratch folder go when their owner is killed', async () => {
  const stranger = await start('sh', '-c', 'echo up; sleep 600');
  const outfile = join((await scratch()).path, 'owner.mjs');
  const contents = `
    import {spawnTree} from './process-tree.js';
    import {makeScratchDir} from './scratch.js';
    const {path} = await makeScratchDir();
    const onLine = (line) => console.log(JSON.stringify({path, pids: line.split(' ')}));
    await spawnTree('sh', ['-c', ${JSON.stringify(TREE)}], {onLine, env: {PATH: process.env.PATH}});`;
  const resolveDir = join(import.meta.dirname, '../../src/process');
  await build({stdin: {contents, resolveDir}, outfile, bundle: true, format: 'esm', platform: 'node'});

  const owner = await start(process.execPath, outfile);
  const {path, pids} = JSON.parse(owner.firstLine);
  expect([existsSync(path), ...pids.map(isRunning)]).toEqual([true, true, true, true, true]);
  process.kill(owner.tree.pid, 'SIGKILL');
  await until(() => !existsSync(path) && !pids.some(isRunning));
  expect(isRunning(stranger.tree.pid)).toBe(true);
});
