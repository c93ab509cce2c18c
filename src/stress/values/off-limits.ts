const OUTSIDE = 'it points outside the trial';

/** Fields that the tool doesn't move by itself, by their names, with the reason that it gives. `--vary` can move any. */
const OFF_LIMITS: Array<[RegExp, string]> = [
  [
    /paus|suspend|dry-?run|unmanaged|managementState|^(?:manual|disable|skip)(?:selector|reconcil)/i,
    'it tells a controller to stand back',
  ],
  [
    /strategy|partition|prune|orphan|retain|adopt|historyLimit|(?:update|upgrade|deletion|reclaim|retention|management|replacement|cleanup|failure|success)Policy/i,
    'it governs how changes are made, and so makes the path matter',
  ],
  [/deadline|^ttl|expir|schedule$/i, 'it makes the outcome depend on the clock'],
  [
    /namespace|^(?:ur[il]|host|hostname|endpoint|server|address|domain|email|bucket)s?$|(?:U[Rr][IiLl]|Host|Endpoint|Address|IP)s?$/,
    OUTSIDE,
  ],
  [/Namespace|^host[A-Z]|^nodeName$|^managedBy$|selector$|Selector$/, 'it decides what the object may touch'],
  [/privileg|insecure|skip.?verify|public|protect|^force/i, 'it is a safeguard'],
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

/** Whether a text under this key probably names another object. */
export function isReference(key: string): boolean {
  return REFERENCE.test(key);
}
