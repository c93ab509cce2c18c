import type {KubeObject} from '../../model/object.js';
import type {Cluster, ResourceType} from '../../kube/cluster.js';
import {follow} from '../../kube/follow.js';

export interface Change<T> {
  key: string;
  /** Undefined for a new object. */
  before: T | undefined;
  /** Undefined for a deleted one. */
  after: T | undefined;
}

export function keyOf(namespace: string | undefined, name: string): string {
  return `${namespace ?? ''}/${name}`;
}

/** A cache of every object of one type, fed by a watch. It lags the server, even behind this process's own writes. */
export class Informer<T extends KubeObject> {
  private readonly objects = new Map<string, T>();

  constructor(
    private readonly cluster: Cluster,
    private readonly type: ResourceType,
  ) {}

  /** Resolves once the cache is full. `onChange` runs after the cache has taken the change. */
  async start(signal: AbortSignal, onChange: (change: Change<T>) => void): Promise<void> {
    await follow(this.cluster, this.type, {
      signal,
      onEvent: (event, object) => {
        const key = keyOf(object.metadata.namespace, object.metadata.name);
        const before = this.objects.get(key);
        const after = event === 'deleted' ? undefined : (object as T);
        if (after) this.objects.set(key, after);
        else this.objects.delete(key);
        onChange({key, before, after});
      },
    });
  }

  /** The cache's own copy: never change it in place. */
  get(key: string): T | undefined {
    return this.objects.get(key);
  }

  list(namespace: string | undefined): T[] {
    return [...this.objects.values()].filter((object) => object.metadata.namespace === namespace);
  }
}
