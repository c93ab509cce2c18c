import type {Cluster, RequestOptions} from '../../src/kube/cluster.js';

/** A connection whose informers list with resourceVersion=0, as client-go's do. Other reads stay consistent. */
export function listingAnyVersion(cluster: Cluster): Cluster {
  const request = (method: string, path: string, options: RequestOptions = {}) => {
    const isInformer = method === 'GET' && options.query?.limit !== undefined && options.accept === undefined;
    const query = isInformer ? {...options.query, resourceVersion: '0'} : options.query;
    return cluster.request(method, path, {...options, query});
  };
  return new Proxy(cluster, {
    get(target, key: keyof Cluster) {
      const value = key === 'request' ? request : Reflect.get(target, key);
      return typeof value === 'function' ? value.bind(target) : value;
    },
  });
}
