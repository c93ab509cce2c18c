const DECIMAL = /^[1-9]\d*$/;

/** kube-apiserver counts its versions upwards. An extension server need not, and then no order is known. */
export function isOlder(version: string, than: string): boolean {
  return DECIMAL.test(version) && DECIMAL.test(than) && BigInt(version) < BigInt(than);
}

export function hasReached(version: string, mark: string): boolean {
  return (version === mark && mark !== '') || isOlder(mark, version);
}
