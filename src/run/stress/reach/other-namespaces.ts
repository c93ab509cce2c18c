import type {KubeObject} from '../../../model/object.js';
import type {TextField} from './fields.js';
import type {UserObjects} from './user-objects.js';

const NAMES_A_NAMESPACE = /[Nn]amespaces?$|(?:[-_.]t|T)o$|^(?:app|target|source)?[Nn]s$/;
const LEAVES_OUT = /exclu|avoid|ignor|skip|deny/i;
/** Keys under which `a/b` is a namespace and a name, and not a file, a chart or a model. */
const TAKES_QUALIFIED_NAME = /name|ref|source|from|target|secret|config|cert|service|gateway/i;
const DNS_LABEL = /^[a-z\d](?:[-a-z\d]*[a-z\d])?$/;
const QUALIFIED_NAME = /^([a-z\d-]+)\/[a-z\d][a-z\d.-]*$/;

/** The user's namespaces that a field names, alone, in a list, by a pattern or as `namespace/name`. */
export function namespacesNamedBy(field: TextField, own: string, user: UserObjects): KubeObject[] {
  const names = namesIn(field).filter((name) => name !== own);
  if (user.cannotList('Namespace')) {
    // With no list to compare with, a value counts as a namespace only if its key ends in "namespace".
    const mayExist = names.filter((name) => /namespaces?$/i.test(field.key) && DNS_LABEL.test(name));
    return mayExist.map((name) => ({apiVersion: '', kind: 'Namespace', metadata: {name}}));
  }
  return user.namespaces.filter(({metadata}) => names.some((name) => matches(name, metadata.name)));
}

function namesIn({key, parent, value, inPodSpec}: TextField): string[] {
  if (inPodSpec || LEAVES_OUT.test(key)) return [];
  const [, namespace] = QUALIFIED_NAME.exec(value) ?? [];
  if (namespace !== undefined) return TAKES_QUALIFIED_NAME.test(key) ? [namespace] : [];
  const isNamed = NAMES_A_NAMESPACE.test(key) || (/namespace/i.test(parent) && /name|includ|match|list/i.test(key));
  return isNamed ? value.split(',').map((name) => name.trim()) : [];
}

/** Controllers differ on whether a pattern is a glob or a regular expression, so it is read as both. */
function matches(pattern: string, name: string): boolean {
  if (DNS_LABEL.test(pattern)) return pattern === name;
  return [pattern, pattern.replaceAll('*', '.*').replaceAll('?', '.')].some((source) => {
    try {
      return new RegExp(`^(?:${source})$`).test(name);
    } catch {
      return false;
    }
  });
}
