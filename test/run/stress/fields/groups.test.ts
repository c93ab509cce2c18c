import fc from 'fast-check';
import {expect, it} from 'vitest';
import {valueAt} from '../../../../src/model/path.js';
import {groupsOf, split} from '../../../../src/run/stress/fields/groups.js';
import {bindPlans} from '../../../../src/run/stress/plans/bind.js';
import {toPlan} from '../../../../src/run/stress/plans/to-plan.js';
import {oneUpdate} from '../../../../src/run/stress/fields/quick-trials.js';
import {specWith} from '../../../../src/run/stress/values/change.js';
import {derive} from '../../../../src/run/stress/values/derive.js';
import type {Schema} from '../../../../src/run/stress/values/schema.js';
import {Spec} from '../../../../src/run/stress/values/spec.js';

function derived(spec: Schema, sample: object = {}) {
  const target: any = {type: {apiVersion: 'example.com/v1'}, object: {metadata: {name: 'a'}, spec: sample}};
  const subject = {target, inputs: [], shared: []};
  const {all, fields} = derive({
    subject,
    schema: {root: {properties: {spec}}, resolve: (each) => each},
    sandboxed: true,
  });
  return {target, base: Spec.base(subject, fields), changes: all!.changes};
}

const {schema: anySchema} = fc.letrec<{schema: Schema; field: Schema}>((tie) => ({
  field: fc.oneof(
    {maxDepth: 3},
    fc.constantFrom<Schema>(
      {type: 'string'},
      {type: 'integer'},
      {type: 'boolean'},
      {type: 'object', additionalProperties: true},
    ),
    tie('schema'),
    tie('schema').map((items) => ({type: 'array', items})),
  ),
  schema: fc
    .tuple(fc.dictionary(fc.constantFrom('a', 'b', 'c', 'enabled'), tie('field'), {minKeys: 1}), fc.nat(1))
    .map(([properties, count]) => ({type: 'object', properties, required: Object.keys(properties).slice(0, count)})),
}));

it('puts each change in one group, in which it has the effect that it has alone', () => {
  const property = fc.property(anySchema, (schema) => {
    const {target, base, changes} = derived({...schema, required: []});
    const groups = groupsOf(changes);
    expect(groups.flat()).toHaveLength(changes.length);
    for (const group of groups) {
      const [before, after] = [[], group].map((made) => specWith(base, group, made).objectOf(target));
      for (const change of group) {
        const {path} = change.field;
        expect(valueAt(after, path)).toEqual(change.value);
        expect(valueAt(before, path)).toEqual(valueAt(specWith(base, [change], []).objectOf(target), path));
      }
    }
  });
  fc.assert(property, {seed: 1, numRuns: 60});
});

it("saves a group's update as a plan that gives the same objects", () => {
  const property = fc.property(anySchema, (schema) => {
    const {target, base, changes} = derived({...schema, required: []});
    for (const group of groupsOf(changes)) {
      const [before, after] = [[], group].map((made) => specWith(base, group, made));
      const given: any = {
        name: 'p',
        plan: toPlan({base}, oneUpdate(before!, after!)),
        refuse: (_: unknown, why: string) => new Error(why),
      };
      const specs = bindPlans([given], base.subject).plans[0]!.steps.flatMap((step) =>
        'spec' in step ? step.spec : [],
      );
      expect(specs.map((spec) => spec.objectOf(target))).toEqual([before, after].map((spec) => spec!.objectOf(target)));
    }
  });
  fc.assert(property, {seed: 1, numRuns: 60});
});

const numbers = (count: number): Schema => ({
  type: 'object',
  properties: Object.fromEntries(Array.from({length: count}, (_, index) => [`f${index}`, {type: 'integer'}])),
});

it("needs few groups for a thousand fields' first values", () => {
  const first = derived(numbers(1000)).changes.filter(({isFurther}) => !isFurther);
  expect(groupsOf(first)).toHaveLength(16);
});

it('takes out the changes that the evidence mentions, and otherwise halves', () => {
  const properties = {left: {type: 'string'}, right: {type: 'string'}, ...numbers(2).properties};
  const group = derived({type: 'object', properties}).changes.filter(
    ({isFurther, countsFor}) => !isFurther && countsFor,
  );
  const keysOf = (evidence: string) =>
    split(group, evidence).map((part) => part.map(({field}) => field.path[1]).join());
  expect(keysOf(`secret "${group[1]!.value as string}" not found`)).toEqual(['right', 'left,f0,f1']);
  expect(keysOf('spec.f1: Invalid value')).toEqual(['f1', 'left,right,f0']);
  expect(keysOf('it is not ready')).toEqual(['left,right', 'f0,f1']);
});
