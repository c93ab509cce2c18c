import {isMap, type Json, type JsonMap, type KubeObject} from '../../../model/object.js';
import type {Path} from '../../../model/path.js';

/** One value somewhere in an object. */
interface FieldAt {
  path: Path;
  value: Json;
  /** The last two keys of its path, list indexes aside. */
  key: string;
  parent: string;
  /** The map that holds it, or holds the list that it is in. */
  holder: JsonMap;
  inPodSpec: boolean;
}

export type TextField = FieldAt & {value: string};

const CONTENT = new Set(['data', 'stringData', 'binaryData']);
/** Labels and annotations in which deployment tools record where an object came from. */
const DEPLOY_TOOL_KEY =
  /(?:^|\.)(?:helm\.sh|fluxcd\.io|argoproj\.io|k14s\.io|cattle\.io|kubectl\.kubernetes\.io)\/|^olm\./;

/**
 * Every value that says what the object is to do: not its identity, its status, or a ConfigMap's or Secret's content.
 */
export function* fieldsOf(object: KubeObject): Generator<FieldAt> {
  const {apiVersion, kind, status, metadata, ...rest} = object;
  const holdsContent = apiVersion === 'v1' && (kind === 'ConfigMap' || kind === 'Secret');
  const kept = Object.entries(rest).filter(([key]) => !holdsContent || !CONTENT.has(key));
  const root = {
    ...Object.fromEntries(kept),
    metadata: {
      labels: withoutDeployToolKeys(metadata.labels),
      annotations: withoutDeployToolKeys(metadata.annotations),
    },
  };
  yield* descendantsOf({path: [], value: root, key: '', parent: '', holder: {}, inPodSpec: false});
}

function withoutDeployToolKeys(map: Record<string, string> = {}): Record<string, string> {
  return Object.fromEntries(Object.entries(map).filter(([key]) => !DEPLOY_TOOL_KEY.test(key)));
}

function* descendantsOf(field: FieldAt): Generator<FieldAt> {
  const {path, value, key} = field;
  const inner: FieldAt[] = [];
  if (Array.isArray(value)) value.forEach((item, index) => inner.push({...field, path: [...path, index], value: item}));
  else if (isMap(value)) {
    const inPodSpec = field.inPodSpec || Array.isArray(value.containers);
    for (const [name, item = null] of Object.entries(value))
      inner.push({path: [...path, name], value: item, key: name, parent: key, holder: value, inPodSpec});
  }
  for (const each of inner) {
    yield each;
    yield* descendantsOf(each);
  }
}
