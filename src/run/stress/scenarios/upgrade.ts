import {create, endFaults, inject, wait} from '../plans/step.js';
import {oneForEachField, type Scenario} from './scenario.js';

/** Each costs two starts, and no other trial runs meanwhile. */
const MOST_VARIANTS = 2;

export const upgradeScenario: Scenario = {
  name: 'upgrade',
  summary: 'lets the object settle under the old version, then swaps in the new one; no Pod should restart',
  needs: ['old version'],
  plan({base, variants}) {
    // A derived value may be one that only the new version knows, so nobody could have had it under the old one.
    const given = variants.filter(({isGuess}) => !isGuess);
    return [base, ...oneForEachField(given, MOST_VARIANTS)].map((spec) => [
      inject({fault: 'old-version'}),
      create(spec),
      endFaults(),
      wait('settled'),
    ]);
  },
};
