import {execFile} from 'node:child_process';
import {join} from 'node:path';
import {promisify} from 'node:util';
import type {Report} from '../../src/model/report.js';
import {writeAuditLog, type AuditCounts} from './audit-log.js';
import {median, megabytes, seconds, type Benchmark, type Rig} from './benchmark.js';
import {launch} from './program.js';

const CHECK = ['kubectl', 'reconcile-check', '-o', 'json'];
const ROUNDS = 5;

interface Used {
  cpuSeconds: number;
  peakMb: number;
}

export const auditLog: Benchmark = {
  name: 'audit',
  async run(rig) {
    const jq = await findJq(rig);
    const [file, bytes] = [join(rig.folder, 'audit.log'), rig.scaled(500e6)];
    const written = await writeAuditLog(file, bytes, 1);
    const [ourRuns, peerRuns] = [[] as Used[], [] as Used[]];
    for (let round = 0; round < ROUNDS; round++) {
      ourRuns.push(await judged(await launch(rig, [...CHECK, file]), written));
      const peer = await launch(rig, [jq, '-c', 'select(.responseStatus.code == 409)', file]);
      peerRuns.push(await peer.done);
      if (peer.stdout().split('\n').length - 1 !== written.conflicts)
        throw new Error(`jq missed 409s: ${peer.stderr()}`);
    }
    const [ours, theirs] = [typical(ourRuns), typical(peerRuns)];

    // Both through stdin, to spare the disk.
    const piped = async (length: number) => {
      const program = await launch(rig, [...CHECK, '-']);
      return judged(program, await writeAuditLog(program.stdin, length, 1));
    };
    const [smaller, larger] = [await piped(bytes), await piped(10 * bytes)];
    const size = megabytes(bytes / 1e6);
    return [
      {
        what: `CPU to judge an audit log of ${size}`,
        ours: seconds(ours.cpuSeconds),
        peer: `jq selecting its 409s: ${seconds(theirs.cpuSeconds)}`,
        value: ours.cpuSeconds / theirs.cpuSeconds,
        atMost: 0.33,
      },
      {what: 'Memory to judge it', ours: megabytes(ours.peakMb), value: ours.peakMb, unit: 'MB', atMost: 200},
      {
        what: 'Memory at ten times the size',
        ours: megabytes(larger.peakMb),
        peer: `at ${size}: ${megabytes(smaller.peakMb)}`,
        value: larger.peakMb / smaller.peakMb,
        atMost: 1.1,
      },
    ];
  },
};

function typical(runs: Used[]): Used {
  return {cpuSeconds: median(runs.map(({cpuSeconds}) => cpuSeconds)), peakMb: median(runs.map(({peakMb}) => peakMb))};
}

async function judged(program: Awaited<ReturnType<typeof launch>>, written: AuditCounts) {
  const used = await program.done;
  if (used.code === 2) throw new Error(`The check could not run: ${used.stderr}`);
  const {counts} = JSON.parse(program.stdout()) as Report;
  const found = (counts.conflicts ?? 0) + (counts.alreadyExists ?? 0);
  if (found !== written.conflicts) throw new Error(`The check found ${found} of ${written.conflicts} 409s.`);
  return used;
}

/** jq 1.8 is far quicker than earlier ones, so it is the peer: the machine's own, or conda-forge's. */
async function findJq({folder}: Rig) {
  const run = promisify(execFile);
  const {stdout} = await run('jq', ['--version']).catch(() => ({stdout: ''}));
  if (stdout.startsWith('jq-1.8')) return 'jq';
  const prefix = join(folder, 'jq');
  const create = ['create', '--yes', '--quiet', '--prefix', prefix, '--override-channels', '-c', 'conda-forge'];
  await run('micromamba', [...create, 'jq=1.8']).catch(() => {
    throw new Error('Put jq 1.8 on the PATH, or micromamba to fetch it.');
  });
  return join(prefix, 'bin', 'jq');
}
