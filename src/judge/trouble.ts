import type {Json, JsonMap, KubeObject} from '../model/object.js';
import {valueAt} from '../model/path.js';
import {conditionsOf, isTrue, showCondition} from './conditions.js';
import type {State, Status} from './status-type.js';

/**
 * Conditions that are bad when true, and those that are bad when false. Operators often add a prefix, as in
 * `DatabaseReady`.
 */
const BAD_CONDITION =
  /^(?!No[A-Z])(?:\w*(?:Failed|Failure|Error|Degraded|Invalid|NotReady|Unhealthy|Unavailable)|Invalid\w+)$/;
const GOOD_CONDITION = /(?:Ready|Available|Healthy|Success|Successful|Synced|Reconciled|Valid)$/;
/** Conditions such as `UpgradeAvailable` are information, and say nothing about health. */
const INFORMATIONAL = /(?:Updates?|Upgrades?|Version)Available$/;
/** A part that is switched off is not ready, and need not be. */
const SWITCHED_OFF = /disabled|skipped|not.?(?:enabled|configured|required|requested|applicable|used)/i;

const SUMMARY_FIELDS = ['phase', 'stage', 'state', 'status', 'health', 'ready', 'healthy'];
const WORDS: Array<[RegExp, State]> = [
  [/^(?:ready|running|active|available|healthy|bound|succeeded|completed?|synced|reconciled)$/i, 'current'],
  [/^(?:\w*(?:failed|failure|error|errored)|degraded|unhealthy|invalid|red)$/i, 'stalled'],
  [
    /^(?:pending|creating|updating|upgrading|progressing|reconciling|provisioning|initializing|configuring|starting|scaling|not.?ready)$/i,
    'progressing',
  ],
];
const ERROR_FIELDS = ['error', 'errorMessage', 'failureMessage'];
const REFUSES =
  /not (?:supported|allowed|permitted)|unsupported|immutable|(?:cannot|can't|may not) be (?:changed|updated|modified|decreased|reduced|shrunk)/i;
/** A status that quotes the API server's refusal shows that the controller did try the change. */
const FROM_THE_SERVER = /" is (?:invalid|forbidden): /;

/** The first sign of trouble in a custom status, whatever the rest of it says. */
export function troubleIn(object: KubeObject): Status | undefined {
  return [
    ...conditionsOf(object).flatMap(troubleInCondition),
    ...summariesOf(object).filter(({state}) => state !== 'current'),
    ...ERROR_FIELDS.flatMap((field): Status[] => {
      const text = valueAt(object, ['status', field]);
      return typeof text === 'string' && text !== '' ? [fromField('stalled', field, text)] : [];
    }),
  ][0];
}

/** Where a status says that the controller will not make a change, as opposed to having failed to. */
export function refusalIn(object: KubeObject): string | undefined {
  const conditions = conditionsOf(object).flatMap(troubleInCondition);
  const texts = ERROR_FIELDS.map((field) => valueAt(object, ['status', field]));
  return [...conditions.map(({message}) => message), ...texts].find(
    (text): text is string => typeof text === 'string' && REFUSES.test(text) && !FROM_THE_SERVER.test(text),
  );
}

/** The states that summary fields such as `phase` report, where their value is a known word. */
export function summariesOf(object: KubeObject): Status[] {
  return SUMMARY_FIELDS.flatMap((field) => {
    const value = valueAt(object, ['status', field]);
    const word = typeof value === 'boolean' ? (value ? 'ready' : 'not ready') : value;
    const state = typeof word === 'string' ? WORDS.find(([pattern]) => pattern.test(word))?.[1] : undefined;
    return state ? [fromField(state, field, value)] : [];
  });
}

function troubleInCondition(condition: JsonMap): Status[] {
  const {type, status, reason} = condition;
  const as = (state: State): Status[] => [{state, message: showCondition(condition), path: 'status.conditions'}];
  if (typeof type !== 'string') return [];
  if (BAD_CONDITION.test(type)) return isTrue(condition) ? as('stalled') : [];
  const isOff = typeof reason === 'string' && SWITCHED_OFF.test(reason);
  const isFalse = status === 'False' || status === false;
  return GOOD_CONDITION.test(type) && !INFORMATIONAL.test(type) && isFalse && !isOff ? as('progressing') : [];
}

function fromField(state: State, field: string, value: Json | undefined): Status {
  return {state, message: `status.${field} is ${JSON.stringify(value)}`, path: `status.${field}`};
}
