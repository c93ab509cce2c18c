import {isMap, type Json} from '../../model/object.js';
import {valueAt, type Path} from '../../model/path.js';
import type {Shape} from '../schemas.js';

// How the items of a list are told apart, and whether their order means anything. Unless it is known to, it doesn't:
// many lists are built from a Go map, and come in any order.

/** The keys of built-in lists, by the list's name. The first set whose first key an item has is used. */
const KNOWN_KEYS = new Map<unknown, string[][]>([
  [
    'ports',
    [
      ['containerPort', 'protocol'],
      ['port', 'protocol'],
    ],
  ],
  ['volumeMounts', [['mountPath']]],
  ['volumeDevices', [['devicePath']]],
  ['hostAliases', [['ip']]],
  ['topologySpreadConstraints', [['topologyKey', 'whenUnsatisfiable']]],
]);
const USUAL_KEYS = [['name'], ['type'], ['key']];

/** Whether it would mean something else if these two items changed places. */
export type OrderCounts = (one: Json | undefined, other: Json | undefined) => boolean;

const always: OrderCounts = () => true;

/** By the end of the list's path, so that they hold for a Kubernetes type inside a custom kind too. */
const ORDERED = new Map<string, OrderCounts>([
  ['args', areNotSeparateFlags],
  ['command', areNotSeparateFlags],
  ['initContainers', always],
  ['env', dependOnEachOther],
  ['envFrom', mayShareNames],
  ['dnsConfig.nameservers', always],
  ['dnsConfig.searches', always],
  ['ipFamilies', always],
  ['podFailurePolicy.rules', always],
  ['successPolicy.rules', always],
]);

/** `name=web`, or `*` for an item with no key. */
export function identityOf(item: Json | undefined, list: Path, shape: Shape | undefined): string {
  if (!isMap(item)) return '*';
  const has = (key = ''): boolean => ['string', 'number', 'boolean'].includes(typeof valueAt(item, [key]));
  const keys = shape?.keys ?? [...(KNOWN_KEYS.get(list.at(-1)) ?? []), ...USUAL_KEYS].find(([first]) => has(first));
  const parts = (keys ?? []).filter(has).map((key) => `${key}=${item[key] as string}`);
  return parts.join() || '*';
}

/** Undefined if the list's order means nothing. */
export function orderOf(list: Path, shape: Shape | undefined): OrderCounts | undefined {
  if (shape?.list === 'set') return undefined;
  const known = ORDERED.get(String(list.at(-1))) ?? ORDERED.get(list.slice(-2).join('.'));
  return known ?? (shape?.list === 'ordered' ? always : undefined);
}

/** `--a=1` and `--b=2` each stand alone. Of two with one name, the later usually wins. */
function areNotSeparateFlags(one: Json | undefined, other: Json | undefined): boolean {
  const [first, second] = [one, other].map((word) =>
    typeof word === 'string' ? /^--?[\w.-]+=/.exec(word)?.[0] : undefined,
  );
  return first === undefined || second === undefined || first === second;
}

/** `$(NAME)` is expanded only from an earlier variable, and the last of one name wins. */
function dependOnEachOther(one: Json | undefined, other: Json | undefined): boolean {
  const reads = (reader: Json | undefined, read: Json | undefined): boolean =>
    textAt(reader, 'value')
      .replaceAll('$$', '')
      .includes(`$(${textAt(read, 'name')})`);
  const name = textAt(one, 'name');
  return name !== '' && (name === textAt(other, 'name') || reads(one, other) || reads(other, one));
}

/** The last source of a name wins, and only prefixes show that two sources have none in common. */
function mayShareNames(one: Json | undefined, other: Json | undefined): boolean {
  const [first, second] = [textAt(one, 'prefix'), textAt(other, 'prefix')];
  return first.startsWith(second) || second.startsWith(first);
}

function textAt(item: Json | undefined, key: string): string {
  const value = valueAt(item, [key]);
  return typeof value === 'string' ? value : '';
}
