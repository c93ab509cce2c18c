const DECIMAL = /^[1-9]\d*$/;

/** kube-apiserver's versions are increasing integers. An extension server's may not be, and then this is false. */
export function isOlder(version: string, than: string): boolean {
  return DECIMAL.test(version) && DECIMAL.test(than) && BigInt(version) < BigInt(than);
}

export function hasReached(version: string, target: string): boolean {
  return (version === target && target !== '') || isOlder(target, version);
}
