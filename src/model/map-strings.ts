/** The tool's own keys and enum values, such as `inconclusive`, must not change, even if a Secret happens to hold one. */
const WORD = /^[a-z-]+$/i;
const WORD_FIELDS = new Set(['type', 'verdict', 'rule', 'severity', 'class', 'cause', 'outcome', 'verb', 'coverage']);
/** The user chooses the keys in these maps, so a key such as `type` there is not one of the tool's. */
const USER_MAPS = new Set(['data', 'binaryData', 'labels', 'annotations']);

/** Plain data with `map` applied to its keys and strings, except the tool's own. Parts that don't change are not copied. */
export function mapStrings(data: unknown, map: (text: string) => string, isUsers = false): unknown {
  if (typeof data === 'string') return map(data);
  if (typeof data !== 'object' || data === null) return data;
  if (Array.isArray(data)) {
    const items = data.map((item) => mapStrings(item, map));
    return items.some((item, index) => item !== data[index]) ? items : data;
  }
  let changed = false;
  const entries = Object.entries(data).map(([key, value]) => {
    const isOurs = !isUsers && WORD_FIELDS.has(key) && typeof value === 'string' && WORD.test(value);
    const mapped = map(key);
    const entry = [
      mapped === key || (!isUsers && WORD.test(key)) ? key : mapped,
      isOurs ? value : mapStrings(value, map, USER_MAPS.has(key)),
    ] as const;
    changed ||= entry[0] !== key || entry[1] !== value;
    return entry;
  });
  return changed ? Object.fromEntries(entries) : data;
}
