import {guessKind} from '../../model/resource.js';

/** With no cluster to ask, only the built-in short names are known. */
const SHORT_NAMES = new Map(
  Object.entries({
    ...{cm: 'configmaps', ep: 'endpoints', ev: 'events', limits: 'limitranges', ns: 'namespaces', no: 'nodes'},
    ...{pv: 'persistentvolumes', pvc: 'persistentvolumeclaims', po: 'pods', rc: 'replicationcontrollers'},
    ...{quota: 'resourcequotas', sa: 'serviceaccounts', svc: 'services', ds: 'daemonsets', deploy: 'deployments'},
    ...{rs: 'replicasets', sts: 'statefulsets', hpa: 'horizontalpodautoscalers', cj: 'cronjobs', ing: 'ingresses'},
    ...{netpol: 'networkpolicies', pdb: 'poddisruptionbudgets', pc: 'priorityclasses', sc: 'storageclasses'},
    ...{crd: 'customresourcedefinitions', crds: 'customresourcedefinitions', csr: 'certificatesigningrequests'},
  }),
);

/** Whether a Kind, plural, singular or short name, with or without its group, names `resource`. */
export function namesResource(word: string, resource: string): boolean {
  const [name = '', ...wanted] = word.toLowerCase().split('.');
  const [plural = '', ...group] = resource.split('.');
  if (/^v\d+(?:(?:alpha|beta)\d+)?$/.test(wanted[0] ?? '')) wanted.shift();
  if (!wanted.every((part, index) => part === group[index])) return false;
  const plurals = [name, `${name}s`, `${name}es`, SHORT_NAMES.get(name)];
  return plurals.includes(plural) || name === guessKind(resource).toLowerCase();
}
