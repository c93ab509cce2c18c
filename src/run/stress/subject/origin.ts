import type {KubeObject} from '../../../model/object.js';

/** Where a manifest's object was written. */
export interface Origin {
  /** A file that `-f` names (or stdin), a file in a folder that `-f` names, `-k` or `--helm`. */
  via: 'file' | 'folder' | 'kustomize' | 'helm';
  /** What followed the flag. */
  given: string;
  /** A path, `stdin`, or a description of built output whose source file is not known. */
  file: string;
  /** Absent for a chart's template, whose lines are not those of its output. */
  line?: number;
}

/** A spread copies a symbol's property, while JSON and Object.keys leave it out. */
const ORIGIN = Symbol('origin');

type Traced = KubeObject & {[ORIGIN]?: Origin};

export function withOrigin(object: KubeObject, origin: Origin): KubeObject {
  const traced: Traced = {...object, [ORIGIN]: origin};
  return traced;
}

/** Undefined for an object from a cluster, and for a copy made by structuredClone or through JSON. */
export function originOf(object: KubeObject): Origin | undefined {
  return (object as Traced)[ORIGIN];
}

/** As in `config/samples/web.yaml:12`. */
export function formatOrigin({file, line}: Pick<Origin, 'file' | 'line'>): string {
  return line === undefined ? file : `${file}:${line}`;
}

/** `message` after `FILE:LINE: `, or alone if the object came from no manifest. */
export function located(object: KubeObject, message: string): string {
  const origin = originOf(object);
  return origin ? `${formatOrigin(origin)}: ${message}` : message;
}
