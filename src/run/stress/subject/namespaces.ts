import {isMap, type Json} from '../../../model/object.js';
import type {Subject} from './subject.js';

const NAMES_A_NAMESPACE = /namespaces?$|^kubernetes\.io\/metadata\.name$/i;
const SERVICE_HOST = /(?<![a-z\d-])([a-z\d-]+)\.([a-z\d-]+)(?=\.svc\b)/g;

/** Drops the Namespaces of the target and its inputs. Trials use scratch namespaces, so those need not be created. */
export function withoutOwnNamespaces(subject: Subject): Subject {
  const replaced = [subject.target, ...subject.inputs].map(({object}) => object.metadata.namespace);
  const shared = subject.shared.filter(
    ({type, object}) => type.resource !== 'namespaces' || !replaced.includes(object.metadata.name),
  );
  return {...subject, shared};
}

/**
 * Points references to the manifests' namespaces at the trial's: `targetNamespace: shop`, `shop/db` and `db.shop.svc`.
 * `home` is where objects with no namespace would go. `default` holds many other objects, so it is replaced only where
 * the name of a copied object is next to it.
 */
export function intoNamespace(value: Json, {target, inputs}: Subject, home: string, to: string): Json {
  const copied = [target, ...inputs].filter(({type}) => type.namespaced).map(({object}) => object.metadata);
  const homes = new Set(copied.map(({namespace}) => namespace || home));
  const isCopied = (name: unknown): boolean => copied.some((each) => each.name === name);
  // A controller names its Services after their parent.
  const isOurs = (name: string): boolean => copied.some((each) => `${name}-`.startsWith(`${each.name}-`));
  const move = (item: Json, key: string, siblings: unknown[]): Json => {
    if (Array.isArray(item)) return item.map((each) => move(each, key, siblings));
    if (isMap(item)) {
      const beside = Object.values(item);
      return Object.fromEntries(Object.entries(item).map(([inner, each = null]) => [inner, move(each, inner, beside)]));
    }
    if (typeof item !== 'string') return item;
    if (NAMES_A_NAMESPACE.test(key) && homes.has(item))
      return item !== 'default' || siblings.some(isCopied) ? to : item;
    const [, namespace = '', name] = /^([^/]+)\/([^/]+)$/.exec(item) ?? [];
    if (homes.has(namespace) && isCopied(name) && !/image|repository/i.test(key)) return `${to}/${name}`;
    return item.replace(SERVICE_HOST, (host, service: string, where: string) =>
      homes.has(where) && isOurs(service) ? `${service}.${to}` : host,
    );
  };
  return move(value, '', []);
}
