const QUANTITY = /^(\d+(?:\.\d*)?|\.\d+)([numkMGTPE]|[KMGTPE]i)?$/;

/** The amount that a quantity such as `100m` or `2Gi` stands for. */
export function quantityOf(text: string): number | undefined {
  const [, number, unit = ' '] = QUANTITY.exec(text) ?? [];
  if (number === undefined) return undefined;
  const scale = unit.endsWith('i')
    ? 1024 ** ' KMGTPE'.indexOf(unit.charAt(0))
    : 1000 ** ('num kMGTPE'.indexOf(unit) - 3);
  return Number(number) * scale;
}
