import {readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {parse} from 'yaml';
import type {Report} from '../../src/model/report.js';
import {controllerCommand, manifest} from '../../test/support/controllers.js';
import {seconds, type Benchmark, type Figure, type Rig} from './benchmark.js';
import {launch} from './program.js';

const FIELDS = 40;
const TYPES = [{type: 'integer', minimum: 1}, {type: 'boolean'}, {type: 'string', enum: ['low', 'high']}];

export const firstSuspect: Benchmark = {
  name: 'suspect',
  async run(rig) {
    const began = performance.now();
    const program = await stress(rig, 'remembers-generation');
    const line = await program.until(() => /^(Suspect|Found an error).*/m.exec(program.stderr())?.[0]);
    const value = (performance.now() - began) / 1000;
    const what = 'First suspect on screen, for a flawed operator with a Deployment';
    return [{what, ours: `${seconds(value)}: ${line}`, value, unit: 's', atMost: 60}];
  },
};

export const wholePass: Benchmark = {
  name: 'pass',
  run: async (rig) => [await timePass(rig), await timePass(rig, '--budget', '75s')],
};

async function timePass(rig: Rig, ...flags: string[]): Promise<Figure> {
  const program = await stress(rig, 'rolls-on-tuning', flags);
  const {code, wallSeconds: value, stderr} = await program.done;
  if (code !== 0) throw new Error(`The stress exited with ${code}: ${stderr}${program.stdout()}`);
  const {fieldCounts: [counts] = [], scenarios} = JSON.parse(program.stdout()) as Report;
  if (counts?.updated !== FIELDS) throw new Error(`The stress updated ${counts?.updated} of ${FIELDS} fields.`);
  const trials = scenarios.reduce((sum, each) => sum + each.trials, 0);
  const what = `A pass on a correct operator, for all its ${FIELDS} fields, with ${flags.join(' ') || 'the defaults'}`;
  return {what, ours: `${seconds(value)}, for ${trials} trials`, value, unit: 's', atMost: 90};
}

/** On Servers that have `FIELDS` fields. */
async function stress(rig: Rig, controller: string, more: string[] = []) {
  const crd = parse(readFileSync(manifest('server-crd.yaml'), 'utf8'));
  const {spec} = crd.spec.versions[0].schema.openAPIV3Schema.properties;
  const {replicas, logLevel, image, pod} = spec.properties;
  pod.properties.resources.properties.limits = pod.properties.resources.properties.requests;
  // The image and the Pod have two fields each.
  const tuning = Array.from({length: FIELDS - 6}, (_, index) => [`option${index}`, TYPES[index % TYPES.length]]);
  spec.properties = {replicas, logLevel, image, pod, tuning: {type: 'object', properties: Object.fromEntries(tuning)}};
  const file = join(rig.folder, 'crd.json');
  writeFileSync(file, JSON.stringify(crd));
  const flags = ['-f', file, '-f', manifest('server.yaml'), '--sandbox', '--seed', '1', '-o', 'json', ...more];
  return launch(rig, ['kubectl', 'reconcile-stress', ...flags, '--', ...(await controllerCommand(controller))]);
}
