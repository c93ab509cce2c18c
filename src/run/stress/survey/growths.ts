import {valueAt} from '../../../model/path.js';
import {quantityOf} from '../../../model/quantity.js';
import type {NormalisedObject} from '../../../judge/end-state/normalise.js';
import {holdsData, isMeantToLast} from '../../../judge/lasting.js';
import type {Survey} from '../scenarios/scenario.js';
import type {Spec} from '../values/spec.js';

type Growth = NonNullable<Survey['growths']>[number];

interface Gain {
  what: string;
  isData: boolean;
}

/**
 * Those of the updates after which the target has more to lose: one for each set of things gained, with those that gain
 * data first. `objectsOf` gives a fresh object's tree.
 */
export function growthsOf(
  base: Spec,
  variants: Spec[],
  objectsOf: (spec: Spec) => NormalisedObject[],
  oneWay: Spec[] = [],
): Growth[] {
  const updates = [...variants, ...oneWay]
    .filter(({field}) => field?.of === base.subject.target)
    .flatMap((spec) => [{from: base, to: spec}, ...(oneWay.includes(spec) ? [] : [{from: spec, to: base}])]);
  const found = new Map<string, Growth & {isData: boolean}>();
  for (const {from, to} of updates) {
    const gains = gainsOf(objectsOf(from), objectsOf(to));
    const key = [...new Set(gains.map(({what}) => what))].sort().join();
    if (key !== '' && !found.has(key)) found.set(key, {from, to, isData: gains.some(({isData}) => isData)});
  }
  return [...found.values()].sort((a, b) => Number(b.isData) - Number(a.isData)).map(({from, to}) => ({from, to}));
}

function gainsOf(before: NormalisedObject[], after: NormalisedObject[]): Gain[] {
  return after.filter(isMeantToLast).flatMap((child) => {
    const old = before.find(({key}) => key === child.key);
    const isData = holdsData(child.source);
    // Going to 4 replicas shows no more than going to 3.
    const what = child.key.replaceAll(/\d+/g, '');
    if (!old) return {what, isData};
    return storageOf(child) > storageOf(old) ? {what: `larger ${what}`, isData} : [];
  });
}

function storageOf({source}: NormalisedObject): number {
  const storage = valueAt(source, ['spec', 'resources', 'requests', 'storage']);
  return (typeof storage === 'string' ? quantityOf(storage) : undefined) ?? 0;
}
