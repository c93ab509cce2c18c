import {readLeases} from '../../cleanup/run-lease.js';
import {kubectlOptions} from '../../library/options/declarations.js';
import {flagOf, type Option} from '../../library/options/option.js';
import {connectOptionsOf} from '../../library/run-options.js';
import type {KubeObject} from '../../model/object.js';
import {pathOf, type Cluster} from '../../kube/cluster.js';
import {connect} from '../../kube/connect.js';
import {discoveryOf} from '../../kube/discovery.js';
import {loadKubeconfig} from '../../kube/kubeconfig.js';
import {METADATA_ONLY} from '../../kube/list.js';
import {fetchApiResources} from '../../kube/served.js';
import type {Line} from './line.js';
import {choices, prefixed, type Choice} from './offer.js';

const MOST_NAMES = '5000';

export async function kubeconfigNames(line: Line, section: 'contexts' | 'clusters' | 'users'): Promise<Choice[]> {
  return choices((await loadKubeconfig(line.given.get('kubeconfig')?.at(-1), process.env))[section].keys());
}

export function namespaces(line: Line): Promise<Choice[]> {
  return withCluster(line, (cluster) => namesAt(cluster, '/api/v1/namespaces'));
}

/** The stress runs that have a Lease. */
export function runs(line: Line): Promise<Choice[]> {
  return withCluster(line, async (cluster) => choices((await readLeases(cluster)).leases.map(({run}) => run)));
}

/** Types, each followed by `suffix`, until the word has a slash; then that type's objects. */
export async function targets(line: Line, typed: string, suffix: '' | '/'): Promise<Choice[]> {
  const [type = '', name] = typed.split('/');
  if (name !== undefined) return prefixed(`${type}/`, await names(line, type));
  const {served} = await withCluster(line, fetchApiResources);
  const watchable = served.filter((each) => each.type.verbs.includes('watch'));
  const full = watchable.map((each) => each.type.resource);
  // Other spellings would triple the list, so they come only when no full name fits.
  const words = full.some((word) => word.startsWith(typed))
    ? full
    : watchable.flatMap(({singular, shortNames}) => [singular, ...shortNames]);
  return choices(words.sort().map((word) => word + suffix));
}

export function names(line: Line, typeName: string): Promise<Choice[]> {
  return withCluster(line, async (cluster) => {
    const type = discoveryOf(await fetchApiResources(cluster)).resolve(typeName);
    const everywhere = line.given.get('all-namespaces')?.at(-1) === 'true';
    return namesAt(cluster, pathOf(type, everywhere ? undefined : cluster.namespace));
  });
}

/** Metadata alone is quick, and keeps a Secret's data on the server. */
async function namesAt(cluster: Cluster, path: string): Promise<Choice[]> {
  const options = {accept: METADATA_ONLY, query: {limit: MOST_NAMES}};
  const list = await cluster.request<{items?: KubeObject[]}>('GET', path, options);
  return choices((list.items ?? []).map(({metadata}) => metadata.name));
}

async function withCluster<Result>({given}: Line, ask: (cluster: Cluster) => Promise<Result>): Promise<Result> {
  const typed = Object.entries<Option>(kubectlOptions).map(([key, option]): [string, unknown] => {
    const values = given.get(flagOf(key, option));
    if (option.type === 'boolean') return [key, values?.at(-1) === 'true' || undefined];
    return [key, option.list ? values : values?.at(-1)];
  });
  // The completion as a whole has a deadline. With no terminal, a credential plugin can neither prompt nor print.
  const cluster = await connect(connectOptionsOf({...Object.fromEntries(typed), requestTimeout: '0'}));
  try {
    return await ask(cluster);
  } finally {
    cluster.close();
  }
}
