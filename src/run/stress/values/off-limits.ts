import type {Schema} from './schema.js';

/** Why a field is not varied like any other. */
export interface Restriction {
  reason: string;
  /**
   * What may be done with it in the sandbox. `alone`: it shares no step with other fields. `narrowed`: it is never
   * removed or emptied, which could make a copy act on other trials' objects.
   */
  inSandbox: 'nothing' | 'alone' | 'narrowed' | 'anything';
}

const OUTSIDE: Restriction = {reason: 'it points outside the trial', inSandbox: 'anything'};
const FIXED = 'it could not be changed back';
const TIMED = /deadline|^idle|^ttl|expir|schedule$/i;
/** Longer than a run in milliseconds, and no overflow in hours. */
const LONG_TIME = 864_000;
const SELECTS = 'it decides which other objects are affected';

/** By the field's name. `--vary` can still vary any of them. */
const RESTRICTED: Array<[RegExp, Restriction]> = [
  [
    /paus|suspend|dry-?run|unmanaged|managementState|^managedBy$|^(?:manual|disable|skip)(?:selector|reconcil)/i,
    {reason: 'it can pause the controller or turn it off', inSandbox: 'nothing'},
  ],
  [
    /partition|prune|orphan|retain|adopt|historyLimit|strategy|(?:update|upgrade|deletion|reclaim|retention|management|replacement|cleanup|failure|success)Policy/i,
    {reason: 'it controls how changes are applied, so the end state may depend on their order', inSandbox: 'alone'},
  ],
  [/^trigger|^restart(?:ed)?At$/, {reason: 'it triggers a one-time action', inSandbox: 'nothing'}],
  [/^nodePort$/, {reason: 'two copies cannot use the same node port', inSandbox: 'nothing'}],
  [/^immutable$/, {reason: FIXED, inSandbox: 'nothing'}],
  [/^(?:storage|volume|disk)(?:Size|Type|Class|ClassName)$/, {reason: FIXED, inSandbox: 'alone'}],
  [TIMED, {reason: 'it makes the outcome depend on the clock', inSandbox: 'nothing'}],
  [/namespace/i, {reason: SELECTS, inSandbox: 'narrowed'}],
  [
    /^(?:ur[il]|host|hostname|endpoint|server|address|domain|email|bucket)s?$|(?:U[Rr][IiLl]|Host|Endpoint|Address|Domain|IP)s?$/,
    OUTSIDE,
  ],
  [/^host[A-Z]|^nodeName$|^nodeSelector$/, {reason: SELECTS, inSandbox: 'anything'}],
  [/selector$|Selector$/, {reason: SELECTS, inSandbox: 'narrowed'}],
  [/protect|^force/i, {reason: 'it is a safety setting', inSandbox: 'alone'}],
  [/privileg|insecure|skip.?verify|public/i, {reason: 'it is a safety setting', inSandbox: 'anything'}],
  [/(?:^|[-_.])(?:ur[il]|host|hostname|endpoint|server|addr|address|dsn)s?$/i, OUTSIDE],
];

/** A URL, an IP address, an e-mail address or a host and port. */
const ADDRESS = /^\w+:\/\/|^\d+(?:\.\d+){3}|^\S+@\S+\.[a-z]+$|^[\w-]+(?:\.[\w-]+)+:\d{2,5}$/;

const REFERENCE = /^name$|(?:Name|Ref|Class|Key)$|secret|configmap|claim|account/i;
const ONLY_AT_CREATION =
  /\b(?:is|are) immutable\b|\bcan(?:not|'t) be (?:changed|updated|modified)\b|\bonly\b[^.]{0,40}\b(?:at|on|during|upon) (?:\w+ )?(?:creation|bootstrap|initiali[sz]ation)\b/i;

export function restrictionOf(key: string, value: unknown, sandboxed: boolean): Restriction | undefined {
  const byName = RESTRICTED.find(([pattern]) => pattern.test(key))?.[1];
  if (byName) return byName;
  if (typeof value === 'string' && ADDRESS.test(value)) return OUTSIDE;
  if (sandboxed || !/image$|^(?:tag|version)$/i.test(key)) return undefined;
  return {reason: 'a made-up image could not be pulled', inSandbox: 'anything'};
}

/** For a time limit, a value that no run will reach. */
export function longTimeFor(key: string, {type, maximum = Infinity}: Schema): number | undefined {
  const isTimeLimit = TIMED.test(key) && /timeout|seconds|^ttl$|deadline$/i.test(key);
  return isTimeLimit && type === 'integer' && maximum >= LONG_TIME ? LONG_TIME : undefined;
}

export function isAddress(restriction: Restriction | undefined): boolean {
  return restriction === OUTSIDE;
}

/** A PersistentVolumeClaim can grow but never shrink, so no operator could follow a change of its size and back. */
export function whyFixed(keys: string): string | undefined {
  return /\bstorage$|(?:storage|volume|disk)Size$|(?:storage|persistence|volume|disk|pvc)\.(?:size|capacity)$/i.test(
    keys,
  )
    ? FIXED
    : undefined;
}

/** Whether a field's description says that an update to it is not applied. */
export function isSaidToBeFixed(description = ''): boolean {
  return ONLY_AT_CREATION.test(description);
}

/** Whether a name under these keys probably refers to an existing object, rather than naming a child. */
export function namesExisting(keys: string): boolean {
  return /secret|configmap|claim|account|class|existing|issuer|Ref\b|Key$/i.test(keys);
}

/** Whether a text under this key probably names another object. */
export function isReference(key: string): boolean {
  return REFERENCE.test(key);
}
