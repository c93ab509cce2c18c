import {execFile} from 'node:child_process';
import {randomUUID} from 'node:crypto';
import {readdirSync, readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {describe, expect, it} from 'vitest';
import {samplePath, useFolder} from '../run/check/saved-files.js';
import {withReport} from '../run/stress/run-stress.js';
import {kubectl, useControlPlane} from '../support/control-plane.js';

const save = useFolder();
const plane = useControlPlane();
const SERVICE = `{apiVersion: v1, kind: Service, metadata: {name: web}, spec: {selector: {a: b}, ports: [{port: 80}]}}`;

/** Runs a plugin on a disk that is full once a file has `blocks` of 512 bytes. Its stdout goes to the file `output`. */
function onSmallDisk(blocks: number, args: string[], output = '/dev/null') {
  const script = 'ulimit -f "$1" && output=$2 && shift 2 && exec "$@" >"$output"';
  const PATH = [join(import.meta.dirname, '../../bin'), dirname(process.execPath), process.env.PATH].join(':');
  const argv = ['-c', script, 'sh', String(blocks), output, process.env.TEST_KUBECTL!, ...args];
  return new Promise<{code: unknown; errors: string[]; stderr: string}>((resolve) => {
    const env = {...process.env, PATH, KUBECONFIG: plane.kubeconfig};
    execFile('/bin/sh', argv, {env, timeout: 200_000}, (error, _, stderr) => {
      resolve({code: error?.code ?? 0, errors: stderr.match(/^(?:error:|\s+at ).*/gm) ?? [], stderr});
    });
  });
}

const refusal = (message: RegExp) => ({code: 2, errors: [expect.stringMatching(message)]});

/** Each writes more than 512 bytes of every kind. With `endless`, only a failure ends the watch. */
const COMMANDS: Record<string, (endless?: boolean) => string[]> = {
  check: () => ['reconcile-check', samplePath('causes')],
  watch: (endless) => ['reconcile-watch', 'svc/kubernetes', ...(endless ? [] : ['--for', '300ms'])],
  stress: () => [
    ...['reconcile-stress', '-f', save(`web-${randomUUID()}.yaml`, SERVICE), '--yes', '--scenario', 'metadata'],
    ...['--vary', 'spec.ports[0].port=80,81', '--quiet-period', '200ms', '--timeout', '1s'],
  ],
};

describe.each(Object.entries(COMMANDS))('%s, with a full disk', (name, command) => {
  it.concurrent('does not start a recording', async () => {
    const result = await onSmallDisk(1, [...command(true), '--record', '/dev/full']);
    expect(result).toMatchObject(refusal(/cannot write the recording \/dev\/full: the disk is full/));
  });

  it.concurrent('stops when the recording can take no more, and what it holds does not pass', async () => {
    const path = save(`${name}.jsonl`);
    const result = await onSmallDisk(name === 'stress' ? 16 : 2, [...command(true), '--record', path]);
    expect(result).toMatchObject(refusal(/cannot write the recording .*largest size/));
    const {code, report} = withReport(await kubectl(['reconcile-check', path, '-ojson']));
    expect([code, report.limits.join()]).toEqual([3, expect.stringContaining('was cut off')]);
    if (name === 'stress') expect(readFileSync(path, 'utf8')).toContain('"type":"object"');
  });

  it.concurrent.each([0, 1])('keeps the earlier report when only %i blocks are free', async (blocks) => {
    const path = save(`${name}-${blocks}/report.json`, 'earlier');
    const result = await onSmallDisk(blocks, [...command(blocks === 0), '--report', path]);
    expect(result).toMatchObject(refusal(/cannot write the report .* is from an earlier run/));
    expect(readFileSync(path, 'utf8')).toBe('earlier');
    expect(readdirSync(dirname(path))).toEqual(['report.json']);
  });

  it.concurrent.each(['none', 'part'])('fails when %s of its output fits', async (fits) => {
    const result = await onSmallDisk(1, [...command(), '-ojson'], fits === 'none' ? '/dev/full' : save(`${name}.out`));
    expect(result).toMatchObject(refusal(/cannot write the output/));
  });
});

it('leaves nothing of those stress runs in the cluster', async () => {
  const {stdout} = await plane.kubectl(['get', 'namespaces', '-ojson']);
  const left = JSON.parse(stdout).items.filter(({metadata}: any) => !metadata.deletionTimestamp);
  expect(left.map(({metadata}: any) => metadata.name).filter((name: string) => !name.startsWith('kube-'))).toEqual([
    'default',
  ]);
});
