import fc from 'fast-check';
import {expect, it} from 'vitest';
import {durationProblem, parseDuration} from '../../src/model/duration.js';
import {formatPath, parsePath, valueAt, withValue} from '../../src/model/path.js';
import {parseLabelSelector} from '../../src/sources/label-selector.js';
import {parseValues} from '../../src/run/stress/values/vary.js';
import {vary} from '../run/stress/values/vary-sample.js';
import {INHERITED, mutated, runs, unlessRefused} from './mutations.js';

it('reads a field path as one that it can write again, or not at all', () => {
  const texts = mutated('spec.ports[0].port', 'metadata.labels["a.b/c"]', "a['b'][*].c");
  const property = fc.property(texts, (text) => {
    const path = parsePath(text);
    if (path) expect(parsePath(formatPath(path))).toEqual(path);
  });
  fc.assert(property, runs(1000));
});

it('reads --vary as values that can be set and sent, or refuses it', async () => {
  const texts = mutated('spec.size=1,3', 'spec.ports[0].port=80,null', 'widget/a:spec.a["b.c"]={x: [1]},"y, z"');
  const property = fc.asyncProperty(texts, async (text) => {
    const {of, path = [], values = []} = (await unlessRefused(() => vary(text))) ?? {};
    for (const value of values.filter((each) => each !== undefined)) {
      const sent: unknown = JSON.parse(JSON.stringify(withValue(of?.object, path, value)));
      expect(JSON.stringify(valueAt(sent, path))).toBe(JSON.stringify(value));
      expect(JSON.stringify(value)).not.toBe('null');
    }
    expect(Object.keys(Object.prototype)).toEqual([]);
  });
  await fc.assert(property, runs(1000));
});

it('reads back --vary values that were written as JSON', () => {
  const property = fc.property(fc.array(fc.jsonValue({maxDepth: 3}), {minLength: 1}), (values) => {
    const json = JSON.stringify(values);
    expect(JSON.stringify(parseValues(json.slice(1, -1)))).toBe(json);
  });
  fc.assert(property, runs(100));
});

it('takes a duration only if a timer can wait that long', () => {
  const property = fc.property(mutated('1h2m3.5s', '500ms', '.5m'), (text) => {
    if (durationProblem(text) !== undefined) return;
    expect(parseDuration(text)).toBeGreaterThan(0);
    expect(parseDuration(text)).toBeLessThan(2 ** 31);
  });
  fc.assert(property, runs(1000));
});

const labelKey = fc.constantFrom('app', 'a.b/c', 'n');
const labelValue = fc.constantFrom('shop', 'db', '3', '10');
const labelSets = fc.dictionary(labelKey, labelValue);

/** One requirement as text, with the label values that meet it. Undefined stands for a missing label. */
const requirement = fc.tuple(labelKey, labelValue, labelValue).chain(([key, a, b]) => {
  const allBut = (...values) => [undefined, 'shop', 'db', '3', '10'].filter((value) => !values.includes(value));
  const forms = {
    [key]: allBut(undefined),
    [`!${key}`]: [undefined],
    [`${key}=${a}`]: [a],
    [`${key} == ${a}`]: [a],
    [`${key}!=${a}`]: allBut(a),
    [`${key} in (${a}, ${b})`]: [a, b],
    [`${key} notin (${a},${b})`]: allBut(a, b),
    [`${key}>3`]: ['10'],
    [`${key}<10`]: ['3'],
  };
  return fc.constantFrom(...Object.entries(forms).map(([text, values]) => ({text, key, values})));
});

it('selects the labels that meet every requirement of a selector', () => {
  const property = fc.property(fc.array(requirement, {maxLength: 3}), labelSets, (requirements, labels) => {
    const matches = parseLabelSelector(requirements.map(({text}) => text).join(', '));
    expect(matches(labels)).toBe(requirements.every(({key, values}) => values.includes(labels[key])));
  });
  fc.assert(property, runs(1000));
});

it('refuses a damaged label selector, or still applies the requirements around the damage', async () => {
  const texts = mutated('app=shop,tier!=db', 'env in (a, b),!old', 'n>3,a.b/c');
  const property = fc.asyncProperty(texts, labelSets, async (text, labels) => {
    const matches = await unlessRefused(() => parseLabelSelector(`first,${text},last`));
    if (!matches) return;
    expect([matches({...labels, first: 'a'}), matches({...labels, last: 'a'})]).toEqual([false, false]);
    expect(matches({...labels, first: 'a', last: 'a'})).toBe(parseLabelSelector(text)(labels));
  });
  await fc.assert(property, runs(1000));
});

it.each(INHERITED)('finds a label named %s only where there is one', (key) => {
  expect([{}, {[key]: 'a'}].map(parseLabelSelector(key))).toEqual([false, true]);
});
