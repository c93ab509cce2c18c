const OUTSIDE = 'it points outside the trial';
const FIXED = 'it could not be changed back';

/** Names of fields that are never varied automatically, each with the reason to show. `--vary` can still vary them. */
const OFF_LIMITS: Array<[RegExp, string]> = [
  [
    /paus|suspend|dry-?run|unmanaged|managementState|^(?:manual|disable|skip)(?:selector|reconcil)/i,
    'it can pause the controller or turn it off',
  ],
  [
    /strategy|partition|prune|orphan|retain|adopt|historyLimit|(?:update|upgrade|deletion|reclaim|retention|management|replacement|cleanup|failure|success)Policy/i,
    'it controls how changes are applied, so the end state may depend on their order',
  ],
  [/^trigger|^restart(?:ed)?At$/, 'it triggers a one-time action'],
  [/^nodePort$/, 'two copies cannot use the same node port'],
  [/^immutable$|^(?:storage|volume|disk)(?:Size|Type|Class|ClassName)$/, FIXED],
  [/deadline|^idle|^ttl|expir|schedule$/i, 'it makes the outcome depend on the clock'],
  [
    /namespace|^(?:ur[il]|host|hostname|endpoint|server|address|domain|email|bucket)s?$|(?:U[Rr][IiLl]|Host|Endpoint|Address|Domain|IP)s?$/,
    OUTSIDE,
  ],
  [/Namespace|^host[A-Z]|^nodeName$|^managedBy$|selector$|Selector$/, 'it decides which other objects are affected'],
  [/privileg|insecure|skip.?verify|public|protect|^force/i, 'it is a safety setting'],
  [/(?:^|[-_.])(?:ur[il]|host|hostname|endpoint|server|addr|address|dsn)s?$/i, OUTSIDE],
];

/** A URL, an IP address, an e-mail address or a host and port. */
const ADDRESS = /^\w+:\/\/|^\d+(?:\.\d+){3}|^\S+@\S+\.[a-z]+$|^[\w-]+(?:\.[\w-]+)+:\d{2,5}$/;

const REFERENCE = /^name$|(?:Name|Ref|Class|Key)$|secret|configmap|claim|account/i;

export function whyOffLimits(key: string, value: unknown, sandboxed: boolean): string | undefined {
  if (typeof value === 'string' && ADDRESS.test(value)) return OUTSIDE;
  if (!sandboxed && /image$|^(?:tag|version)$/i.test(key)) return 'a made-up image could not be pulled';
  return OFF_LIMITS.find(([pattern]) => pattern.test(key))?.[1];
}

/** A PersistentVolumeClaim can grow but never shrink, so no operator could follow a change of its size and back. */
export function whyFixed(keys: string): string | undefined {
  return /\bstorage$|(?:storage|persistence|volume|disk|pvc)\.(?:size|capacity)$/i.test(keys) ? FIXED : undefined;
}

/** Whether a name under these keys probably refers to an existing object, rather than naming a child. */
export function namesExisting(keys: string): boolean {
  return /secret|configmap|claim|account|class|existing|issuer|Ref\b|Key$/i.test(keys);
}

/** Whether a text under this key probably names another object. */
export function isReference(key: string): boolean {
  return REFERENCE.test(key);
}
