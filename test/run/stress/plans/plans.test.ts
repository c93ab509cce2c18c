import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {Ajv} from 'ajv';
import fc from 'fast-check';
import {format, resolveConfig} from 'prettier';
import {describe, expect, it} from 'vitest';
import {parse} from 'yaml';
import {planLine, type Plan} from '../../../../src/model/plan.js';
import {bindPlans} from '../../../../src/run/stress/plans/bind.js';
import {planJsonSchema} from '../../../../src/run/stress/plans/format.js';
import {specsIn} from '../../../../src/run/stress/plans/order.js';
import {parsePlans, readPlans} from '../../../../src/run/stress/plans/read.js';
import {planToYaml} from '../../../../src/run/stress/plans/save.js';
import {isInShard} from '../../../../src/run/stress/plans/shards.js';
import {smallerThan} from '../../../../src/run/stress/plans/smaller.js';
import type {Step} from '../../../../src/run/stress/plans/step.js';
import {plansBySubject} from '../../../../src/run/stress/plans/targets.js';
import {toPlan} from '../../../../src/run/stress/plans/to-plan.js';
import type {Field} from '../../../../src/run/stress/values/vary.js';
import {ENCODINGS, savedByPowerShell} from '../../../support/encodings.js';
import {folderOf} from '../../../support/folder.js';
import {sampleTrials, secret, subject, target} from './sample-trials.js';
import {wellFormed} from '../../../../src/run/stress/plans/sequence.js';

const VERSION_1 = readFileSync(join(import.meta.dirname, 'fixtures/version-1.yaml'), 'utf8');
const fields: Field[] = [
  {of: target, path: ['spec', 'size'], values: [3, 1, undefined]},
  {of: target, path: ['spec', 'ports', 0, 'port'], values: [80, 81]},
  {of: target, path: ['metadata', 'labels', 'a.b/c'], values: [undefined, 'on']},
];

const bind = (text: string) => bindPlans(parsePlans(text, 'p.yaml'), subject);
const withSteps = (...steps: string[]) => `version: 1\nsteps:\n${steps.map((step) => `  - ${step}\n`).join('')}`;
/** What the steps do, with each spec as the objects that it gives. */
const meaning = (steps: Step[]) =>
  steps.map((step) => {
    const objects = specsIn([step]).map((spec) => [spec.objectOf(target), spec.objectOf(secret)]);
    return objects.length > 0 ? {do: step.do, objects} : step;
  });

describe('a saved plan', () => {
  it('gives back the steps of every trial, and of every shrunk one, from a file and from one line', () => {
    const property = fc.property(fc.nat(), (seed) => {
      const {base, trials} = sampleTrials(seed, fields);
      for (const steps of [...trials, ...trials.flatMap(smallerThan)]) {
        const plan = toPlan({base}, steps, 'any');
        for (const text of [planToYaml(plan), planLine(plan)])
          expect(meaning(bind(text).plans[0]!.steps), text).toEqual(meaning(wellFormed(steps)));
      }
    });
    fc.assert(property, {seed: 1, numRuns: 1});
  });

  it('can be run, wherever its trial was cut short', () => {
    const {base, trials} = sampleTrials(1, fields);
    for (const steps of trials) {
      for (let end = steps.findIndex((step) => step.do === 'create') + 1; end < steps.length; end++) {
        const [bound] = bind(planLine(toPlan({base}, steps.slice(0, end)))).plans;
        expect(meaning(bound!.steps.slice(0, end))).toEqual(meaning(steps.slice(0, end)));
      }
    }
  });

  it('keeps any value as it is', () => {
    const tricky = fc.constantFrom('yes', 'No', '1e3', 'e3', '010', '1.10', '5s', 'a: b', 'a #b', '~', '', ' a', '<<');
    const property = fc.property(fc.oneof(tricky, fc.jsonValue()), tricky, (value, key) => {
      const plan = JSON.parse(
        JSON.stringify({version: 1, steps: [{create: {'spec.x': value, 'spec.y': {[`k${key}`]: key}}}]}),
      );
      for (const text of [planToYaml(plan), planLine(plan)]) expect(parsePlans(text, 'p.yaml')[0]!.plan).toEqual(plan);
    });
    fc.assert(property, {seed: 1, numRuns: 300});
  });

  it("holds a different made-up value for each of a Secret's", () => {
    const values = ['YQ==', 'aHVudGVyMg==', 'c3dvcmRmaXNo', undefined];
    const {base} = sampleTrials(1, [...fields, {of: secret, path: ['data', 'user'], values}]);
    const specs = base.variants().slice(-3);
    const {steps} = toPlan({base}, [
      {do: 'create', spec: base},
      {do: 'burst', specs},
    ]);
    const saved = (steps[1]!.burst as any[]).map((each) => each['secret/login:data.user']);
    const edit = {path: ['data', 'user'], value: 'aHVudGVyMg=='};
    expect(toPlan({base}, [{do: 'drift', child: 'Secret a', edit}]).steps).toEqual([
      {drift: {child: 'Secret a', path: 'data.user'}},
    ]);
    expect(saved).toEqual([btoa('v2'), btoa('v3'), null]);
  });
});

describe('a plan written by hand', () => {
  it('opens in version 1, whole', () => {
    const {base, variants, plans} = bind(VERSION_1);
    expect(base.objectOf(target).spec).toEqual({size: 2, note: 'hi', ports: [{port: 80}]});
    expect(variants.map((spec) => [spec.objectOf(target).spec, spec.objectOf(secret).data])).toEqual([
      [{size: 3, note: 'hi', ports: [{port: 80}]}, {user: 'YQ=='}],
      [{size: 2, ports: [{port: 80}]}, {user: 'Yg=='}],
      [{size: 2, note: 'hi', ports: [{port: 81}]}, {user: 'YQ=='}],
    ]);
    expect(plans[0]!.steps.map((step) => step.do)).toEqual(parse(VERSION_1).steps.flatMap(Object.keys));
  });

  it.each([...Object.entries(ENCODINGS), ['PowerShell', savedByPowerShell] as const])(
    'reads the same from a folder, saved as %s',
    async (_, save) => {
      const folder = folderOf({'a.yaml': save(VERSION_1), 'README.md': 'Plans', '.#a.yaml': 'an editor'});
      expect((await readPlans([folder])).map(({plan}) => plan)).toEqual([parse(VERSION_1)]);
    },
  );

  it("is not changed by another plan's field that lies inside or around its own", () => {
    const outer = withSteps('create: {spec.ports: [{port: 1}, {port: 2}]}', 'wait: settled');
    const inner = withSteps('create: {"spec.ports[0].port": 9}', 'wait: settled');
    const removal = withSteps('create: {"spec.ports[0]": null}', 'wait: settled');
    const {plans} = bind(`${inner}---\n${outer}---\n${removal}---\n`);
    const ports = plans.map(({steps}) => (specsIn(steps)[0]!.objectOf(target).spec as any).ports);
    expect(ports).toEqual([[{port: 9}], [{port: 1}, {port: 2}], []]);
  });

  const [create, settled] = ['create: {}', 'wait: settled'];
  it.each([
    ['steps: []', 'p.yaml:1: version is missing'],
    ['\nversion: 2', 'p.yaml:2: this file is version 2'],
    ['apiVersion: v1', 'p.yaml:1: this is a Kubernetes manifest, not a plan'],
    ['# nothing\n', 'p.yaml is empty'],
    ['version: 1\nsteps: [', 'p.yaml:2: this is not valid YAML'],
    [withSteps(create, 'updat: {}'), 'p.yaml:4: unknown key "updat" in steps[1]. Did you mean "update"?'],
    [withSteps(create, 'delete'), 'p.yaml:4: a step is one name and its value'],
    [withSteps('create:', settled), 'p.yaml:3: steps[0].create is empty. Give it a map, such as {}'],
    [withSteps(create, 'wait: ready'), 'p.yaml:4: steps[1].wait must be one of published, reaction'],
    [withSteps(create, 'pause: 100', settled), 'p.yaml:4: steps[1].pause must be a duration with a unit'],
    [withSteps(create, 'inject: {fault: slow}'), 'p.yaml:4: steps[1].inject.fault must be one of lag, hide'],
    [withSteps(create, 'inject: {fault: lag, by: 1s}'), 'p.yaml:4: steps[1].inject.watch is missing'],
    [withSteps(create, 'update: {status.ready: true}'), 'p.yaml:4: status.ready: this is not for a user to change'],
    [withSteps(create, 'update: {"secret/x:data.a": b}'), 'p.yaml:4: secret/x:data.a: unknown object. The inputs are'],
    [withSteps(create, 'annotate: secret/x'), 'p.yaml:4: unknown object "secret/x". Use target, secret/login'],
    [withSteps('update: {}', settled), 'p.yaml:3: there is no target at this step'],
    [withSteps(create, 'update: {spec.size: 2}'), 'p.yaml:4: the state after this step is never seen to last'],
    [withSteps(create, 'wait: converged'), 'End the plan with "wait: settled"'],
    [withSteps(create, 'update: {spec.size: 1}', settled), 'p.yaml:4: this update changes nothing'],
    [withSteps(create, 'inject: {fault: outage}', settled), 'p.yaml:5: a fault is still in force'],
    [withSteps(create, 'delete: target', create), 'p.yaml:5: the old target may still exist'],
    [withSteps(create, 'wait: cleaned-up'), 'p.yaml:4: nothing was deleted'],
    [withSteps('inject: {fault: outage}', 'inject: {fault: hide, watch: pods}'), "p.yaml:4: hide can't be in force"],
    [`${withSteps(create, settled)}---\n${withSteps(settled)}`, 'p.yaml:8: there is no target at this step'],
  ])('has its mistake placed: %j', (text, message) => {
    expect(() => bind(text)).toThrow(message);
  });

  it('must name its target where the run has several, and a fault that the run can inject', () => {
    const other = {...subject, target: {...target, object: {...target.object, metadata: {name: 'b'}}}};
    const chosen = (head: string, lacks?: string) => {
      const plans = parsePlans(`${withSteps('inject: {fault: outage}')}${head}`, 'p.yaml');
      return [...plansBySubject(plans, [subject, other], () => lacks).keys()];
    };
    expect(() => chosen('  - create: {}\n  - create: {}\ntarget: widget/a', 'needs it')).toThrow(
      'p.yaml:5: creating the target again needs it',
    );
    expect(chosen('target: widgets/b')).toEqual([other]);
    expect(() => chosen('')).toThrow('several targets. Set target to one of: widget/a and widget/b');
    expect(() => chosen('target: widget/c')).toThrow('p.yaml:4: this run has no target widget/c');
    expect(() => chosen('target: widget/a', 'needs --stop')).toThrow('p.yaml:3: the fault outage needs --stop');
  });
});

describe('the JSON Schema', () => {
  it('takes every plan that the tool does, and no step with two names', () => {
    const isValid = new Ajv().compile(planJsonSchema());
    const {base, trials} = sampleTrials(1, fields);
    const plans = [parse(VERSION_1), ...trials.map((steps) => toPlan({base}, steps))];
    expect(plans.filter((plan) => !isValid(plan))).toEqual([]);
    expect(isValid({version: 1, steps: [{create: {}, wait: 'settled'}]})).toBe(false);
  });

  it('is published as it is now (npx vitest run test/run/stress/plans -u writes it)', async () => {
    const filepath = join(import.meta.dirname, '../../../../schemas/plan.schema.json');
    const text = await format(JSON.stringify(planJsonSchema()), {...(await resolveConfig(filepath)), filepath});
    await expect(text).toMatchFileSnapshot(filepath);
  });
});

it('has each trial run by one shard, though each shard measures another pace', () => {
  const property = fc.property(fc.nat(), fc.array(fc.nat(3000), {minLength: 2, maxLength: 5}), (seed, paces) => {
    const owners = paces.map((reactionMs, index) => {
      const {base, trials} = sampleTrials(seed, fields, {reactionMs, lagMs: 1000 + reactionMs});
      const plans: Plan[] = trials.map((steps) => toPlan({base}, steps));
      return plans.map((plan) => Number(isInShard(plan, {index: index + 1, count: paces.length})));
    });
    const runs = owners[0]!.map((_, trial) => owners.reduce((sum, own) => sum + own[trial]!, 0));
    expect(new Set(runs)).toEqual(new Set([1]));
    expect(owners.filter((own) => !own.includes(1))).toEqual([]);
  });
  fc.assert(property, {seed: 1, numRuns: 10});
});
