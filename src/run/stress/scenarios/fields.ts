import type {Scenario} from './scenario.js';

export const FIELDS_SCENARIO = 'fields';

/** Its groups of fields are tried before any trial is planned. These are the trials that they leave to do. */
export const fieldsScenario: Scenario = {
  name: FIELDS_SCENARIO,
  summary: 'sets, changes and removes every field, many at a time and then each by itself',
  needs: ['derived values'],
  plan: ({fields, random}) => [
    ...(fields?.suspects ?? []),
    ...(fields?.alike ?? []),
    ...random.shuffle(fields?.singles ?? []),
  ],
};
