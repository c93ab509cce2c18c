import {isMap, type JsonMap, type KubeObject} from '../model/object.js';
import {valueAt, type Path} from '../model/path.js';
import {shapeAt, type Schemas} from './schemas.js';

// What clients and operator frameworks keep on an object for their own use.

/** Copies of the object itself, as kubectl and others keep, and kopf's notes on its progress. */
const OWN_KEY = /[/.]last-(?:applied|handled)|^kopf\.zalando\.org\//;
/** kopf's copy of the object. The operator chooses the prefix, which its notes on each handler's progress share. */
const LAST_HANDLED = '/last-handled-configuration';
/** Where kopf keeps the same two things if it is told to use the status. */
const OWN_STATUS = 'kopf';

export function isFrameworkKey(key: string): boolean {
  return OWN_KEY.test(key);
}

/** What the run has shown of one key directly under a kind's status. */
interface KeyRecord {
  /** An object that was never updated has had it. */
  fresh?: boolean;
  rewritten?: boolean;
  removed?: boolean;
}

/**
 * kopf stores what each handler returns in the status, under the handler's id, and never takes it away. Such a key shows
 * which handlers have run, and says nothing of the state.
 */
export class Handlers {
  /** The ids in the controller's log, which has every handler that ran. */
  readonly #logged = new Set<string>();
  /** The ids in notes on progress, which kopf leaves only when it can't finish in one step. */
  readonly #inProgress = new Set<string>();
  /** By `Kind key`. */
  readonly #keys = new Map<string, KeyRecord>();

  constructor(private readonly schemas: Schemas) {}

  noteLogged(id: string): void {
    this.#logged.add(id);
  }

  see(before: KubeObject | undefined, after: KubeObject, fresh: boolean): void {
    for (const id of idsInProgress(after)) this.#inProgress.add(id);
    if (!isHandledByKopf(after)) return;
    const [was, now] = [mapAt(before, ['status']), mapAt(after, ['status'])];
    for (const key of Object.keys({...was, ...now})) {
      const record = this.#keys.get(`${after.kind} ${key}`) ?? {};
      const [old, value] = [valueAt(was, [key]), valueAt(now, [key])];
      record.fresh ||= fresh;
      record.removed ||= value === undefined;
      record.rewritten ||= old !== undefined && JSON.stringify(old) !== JSON.stringify(value);
      this.#keys.set(`${after.kind} ${key}`, record);
    }
  }

  isResult(object: KubeObject, [top, key]: Path): boolean {
    if (top !== 'status' || typeof key !== 'string' || !isHandledByKopf(object)) return false;
    // An annotation's name can't hold the slash in the id of a field's handler.
    if (key === OWN_STATUS || this.#logged.has(key) || this.#inProgress.has(key.replaceAll('/', '.'))) return true;
    return this.#logged.size === 0 && this.#behavesAsResult(object, key);
  }

  /** An update or resume handler's result is on no fresh object. A create handler's is a map that is written once. */
  #behavesAsResult(object: KubeObject, key: string): boolean {
    const {fresh, rewritten, removed} = this.#keys.get(`${object.kind} ${key}`) ?? {};
    if (removed || shapeAt(this.schemas.of(object), ['status', key])?.scalar) return false;
    return !fresh || (!rewritten && isMap(valueAt(object, ['status', key])));
  }
}

function isHandledByKopf(object: KubeObject): boolean {
  return (
    Object.keys(object.metadata.annotations ?? {}).some((key) => key.includes(LAST_HANDLED)) ||
    valueAt(object, ['status', OWN_STATUS]) !== undefined
  );
}

function idsInProgress(object: KubeObject): string[] {
  const annotated = Object.entries(object.metadata.annotations ?? {})
    .filter(([, note]) => note.startsWith('{"started":') && note.includes('"retries":'))
    .map(([key]) => key.slice(key.indexOf('/') + 1));
  const inStatus = Object.keys(mapAt(object, ['status', OWN_STATUS, 'progress']));
  return [...annotated, ...inStatus.map((id) => id.replaceAll('/', '.'))];
}

function mapAt(object: KubeObject | undefined, path: Path): JsonMap {
  const value = valueAt(object, path);
  return isMap(value) ? value : {};
}
