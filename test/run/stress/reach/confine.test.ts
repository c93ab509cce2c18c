import fc from 'fast-check';
import {expect, it} from 'vitest';
import {parse} from 'yaml';
import {CopyNaming} from '../../../../src/run/stress/reach/copy-naming.js';
import {AllowedReferences} from '../../../../src/run/stress/reach/allowed-references.js';
import {whyChildIsUnsafe} from '../../../../src/run/stress/reach/children.js';
import {confine} from '../../../../src/run/stress/reach/confine.js';
import {labelsIn, selects, selectorsIn} from '../../../../src/run/stress/reach/selectors.js';
import {UserObjects} from '../../../../src/run/stress/reach/user-objects.js';
import {Spec} from '../../../../src/run/stress/values/spec.js';

const CUSTOM = /^(?:App|DbCluster|DbRole|HTTPRoute|ClusterPolicy|ClusterIssuer)$/;
const CLUSTER_SCOPED = /^(?:Namespace|Node|Cluster\w+|\w+Class|\w+Configuration|PersistentVolume)$/;

/** From `Kind name {rest as YAML}`. */
function object(text: string): any {
  const [, kind = '', name, yaml] = /^(\w+) (\S+) ?(.*)$/s.exec(text)!;
  const rest = parse(yaml || '{}');
  const namespace = CLUSTER_SCOPED.test(kind) ? undefined : 'shop';
  return {
    apiVersion: CUSTOM.test(kind) ? 'example.com/v1' : 'v1',
    kind,
    ...rest,
    metadata: {name, namespace, ...rest.metadata},
  };
}

const pods = (labels: string, spec = '') =>
  `template: {metadata: {labels: ${labels}}, spec: {containers: [{name: web}], ${spec}}}`;
const USERS = [
  ...['Namespace shop', 'Namespace prod {metadata: {labels: {env: prod}}}', 'Node n1', 'StorageClass fast'],
  ...['ClusterRole admin', 'ClusterIssuer acme', 'DbCluster db {metadata: {labels: {tier: data}}}'],
  ...['Secret keys', 'PersistentVolumeClaim data', 'ServiceAccount default', 'ServiceAccount runner'],
  `Deployment web {spec: {selector: {matchLabels: {app: web}}, ${pods('{app: web, role: api}')}}}`,
  'Deployment blog-server {metadata: {ownerReferences: [{apiVersion: example.com/v1, kind: App, controller: true}]}}',
  'Service api {spec: {selector: {role: api}, externalIPs: [192.0.2.1]}}',
  'DbRole bob',
  'App primary',
  'HTTPRoute edge {spec: {hostnames: [edge.example]}}',
  'Ingress front {spec: {rules: [{host: shop.example}]}}',
];

interface Given {
  layout?: 'scratch' | 'renamed';
  users?: string[];
  unlisted?: string[];
  allowed?: string[];
  fields?: object[];
}

function surroundingsOf({layout = 'renamed', users = USERS, unlisted = [], allowed = []}: Given = {}) {
  const sharedNamespace = layout === 'renamed' ? 'shop' : undefined;
  const user = new UserObjects({objects: users.map(object), unlisted: new Set(unlisted), sharedNamespace});
  const discovery: any = {resolve: (kind: string) => ({...object(`${kind} any`), resource: kind})};
  return {run: 'run', home: 'shop', user, allowed: new AllowedReferences(allowed, discovery)};
}

/** The last manifest is the target. */
function confined(texts: string[], given: Given = {}) {
  const {layout = 'renamed', fields = []} = given;
  const all = texts.map(object).map((each) => ({
    type: {...each, namespaced: 'namespace' in each.metadata && each.metadata.namespace !== undefined},
    object: each,
  }));
  const target = all.pop()!;
  const subject = {
    target,
    inputs: all.filter(({type}) => type.namespaced),
    shared: all.filter(({type}) => !type.namespaced),
  };
  const base = Spec.base(subject, fields.map((field) => ({of: target, ...field})) as any);
  const planned: any = {subject, base, variants: base.variants(), removals: base.removals(), leftOut: [], layout};
  const [plan] = confine([planned], surroundingsOf(given));
  const naming = new CopyNaming('run', 1, layout, 'shop', subject);
  return {plan: plan!, placed: [...subject.inputs, target].map((each): any => naming.place(each, each.object))};
}

it.each<[string, string | RegExp, Given?]>([
  ['App a {spec: {clusterRef: {name: db}}}', /names your DbCluster db .*--with dbcluster\/db, or .*--allow-reference/],
  ['App a {spec: {roleRef: {kind: dbrole, name: bob}}}', 'names your DbRole bob'],
  ['App a {spec: {primaryRef: {name: primary}}}', /App primary in \S+ If that is only read/],
  ['App a {metadata: {labels: {example.com/cluster: db}}}', 'names your DbCluster db'],
  ['Secret a {metadata: {annotations: {example.com/copy-to: "pro[a-z]*"}}}', 'Namespace prod', {layout: 'scratch'}],
  [
    'Secret a {metadata: {annotations: {example.com/copy-to-matching: env=prod}}}',
    'Namespace prod',
    {layout: 'scratch'},
  ],
  ['App a {spec: {namespaces: {include: ["p*"]}}}', 'Namespace prod', {layout: 'scratch'}],
  ['App a {spec: {namespaceSelector: {any: true}}}', 'Namespace prod', {allowed: ['Namespace/shop']}],
  ['ClusterPolicy a {spec: {nodeSelector: {}}}', 'selects your Node n1'],
  ['HTTPRoute a {spec: {hostnames: [edge.example]}}', 'traffic of your HTTPRoute edge', {allowed: ['HTTPRoute']}],
  ['App a {spec: {cluster: db}}', 'names your DbCluster db'],
  ['App a {spec: {target: deployment/web}}', 'names your Deployment web'],
  ['App a {spec: {workloadName: web}}', 'names your Deployment web'],
  ['App a {spec: {persistence: {existingClaim: data}}}', 'names your PersistentVolumeClaim data'],
  ['App a {spec: {serviceAccountName: runner}}', 'names your ServiceAccount runner'],
  ['App a {spec: {nodeName: n1}}', 'names your Node n1', {layout: 'scratch'}],
  [
    'App a {spec: {issuerRef: {kind: ClusterIssuer, name: acme}}}',
    'names your ClusterIssuer acme',
    {layout: 'scratch'},
  ],
  ['App a {spec: {secretRef: {name: keys, namespace: prod}}}', 'names your Namespace prod', {layout: 'scratch'}],
  ['App a {spec: {source: prod/keys}}', 'names your Namespace prod', {layout: 'scratch'}],
  ['ConfigMap a {metadata: {annotations: {example.com/copy-to: "dev,prod"}}}', 'Namespace prod', {layout: 'scratch'}],
  ['App a {spec: {namespaceSelector: {matchLabels: {env: prod}}}}', 'selects your Namespace prod', {layout: 'scratch'}],
  ['App a {spec: {instanceSelector: {matchLabels: {tier: data}}}}', 'selects your DbCluster db'],
  ['App a {spec: {labelSelector: role=api}}', 'selects your Deployment web'],
  ['ClusterPolicy a {spec: {podSelector: {}}}', 'selects the Pods of your Deployment web'],
  ['PodDisruptionBudget a {spec: {selector: {matchLabels: {app: web}}}}', 'selects the Pods of your Deployment web'],
  ['NetworkPolicy a {spec: {}}', 'selects the Pods of your Deployment web'],
  ['Service a {spec: {selector: {app: web}}}', 'selects the Pods of your Deployment web'],
  [`Deployment a {spec: {${pods('{}', 'volumes: [{persistentVolumeClaim: {claimName: data}}]')}}}`, 'Claim data'],
  ['EndpointSlice a {metadata: {labels: {kubernetes.io/service-name: api}}}', 'names your Service api'],
  ['LimitRange a', 'would apply to everything in namespace shop'],
  [
    'RoleBinding a {subjects: [{kind: ServiceAccount, name: default}]}',
    'grant its role to your ServiceAccount default',
  ],
  ['Ingress a {spec: {rules: [{host: shop.example}]}}', 'share the traffic of your Ingress front', {layout: 'scratch'}],
  ['Service a {spec: {externalIPs: [192.0.2.1]}}', 'share the traffic of your Service api', {layout: 'scratch'}],
  ['PriorityClass a {globalDefault: true}', 'would become the default class'],
  ['PersistentVolume a', 'shares its storage'],
  [
    `Job a {spec: {${pods('{}')}}}`,
    'selected by your PodDisruptionBudget all',
    {users: ['PodDisruptionBudget all {spec: {selector: {}}}']},
  ],
  [
    'HorizontalPodAutoscaler a {spec: {scaleTargetRef: {kind: Deployment, name: b}}}',
    'may not list',
    {unlisted: ['Deployment']},
  ],
  ['NetworkPolicy a {spec: {}}', 'may not list', {users: [], unlisted: ['Pod']}],
])('refuses %s', (manifest, message, given) => {
  expect(() => confined([manifest], given)).toThrow(message);
});

it('refuses to install what acts on the whole cluster, unless it is there already', () => {
  const manifests = ['ValidatingWebhookConfiguration check', 'App a'];
  expect(() => confined(manifests, {layout: 'scratch'})).toThrow(/refuse your objects too\. Leave it out/);
  expect(confined(manifests, {layout: 'scratch', users: [manifests[0]!]}).placed).toHaveLength(1);
});

it.each<[string, Given?]>([
  [
    'App a {spec: {note: web, role: admin, containerName: web, storageClassName: fast, image: prod/web, nodeSelector: {}}}',
  ],
  ['App a {metadata: {labels: {app.kubernetes.io/name: web}}, spec: {secretName: web, namespace: shop}}'],
  ['App a {spec: {clusterRef: {name: db}, selector: {app: web}, secretName: keys}}', {layout: 'scratch'}],
  ['App a {spec: {clusterRef: {name: db}}}', {allowed: ['DbCluster/db']}],
  ['App a {spec: {issuerRef: {kind: ClusterIssuer, name: acme}}}', {allowed: ['ClusterIssuer']}],
  [
    `Deployment a {spec: {${pods('{}', 'serviceAccountName: runner, volumes: [{secret: {secretName: keys}}, {persistentVolumeClaim: {claimName: data, readOnly: true}}]')}}}`,
  ],
  ['ConfigMap a {data: {namespace: prod, deploymentName: web}}'],
  ['App a {spec: {schedule: "*/1 * * * *", chart: prod/loki, command: [prod/main.py], excludeNamespaces: [prod]}}'],
  [
    'Deployment a {metadata: {annotations: {meta.helm.sh/release-namespace: prod}, labels: {example.com/service: api}}}',
  ],
  ['App primary {metadata: {labels: {app: primary}}}'],
  [`App a {spec: {${pods('{}', 'serviceAccountName: runner')}}}`],
  ['ResourceQuota a', {layout: 'scratch'}],
  ['ResourceQuota a', {users: ['ServiceAccount default', 'ConfigMap kube-root-ca.crt']}],
  ['Ingress a {spec: {rules: [{host: test.example}]}}'],
])('leaves %s as it is', (manifest, given) => {
  const {spec, data} = object(manifest);
  const [placed] = confined([manifest], given).placed;
  expect([placed.spec, placed.data]).toEqual([spec, data]);
});

it("gives each copy its own name for a child that the user's object has", () => {
  expect(confined(['App a {spec: {deploymentName: blog-server}}']).placed[0].spec).toEqual({
    deploymentName: 'blog-server-run001',
  });
});

it("makes Pods' labels the trial's own if the user's Services can't be listed", () => {
  const manifest = `Job a {spec: {${pods('{role: api, mesh.example/inject: "no"}')}}}`;
  const [job] = confined([manifest], {users: [], unlisted: ['Service']}).placed;
  expect(job.spec.template.metadata.labels).toEqual({role: 'api-run001', 'mesh.example/inject': 'no'});
});

it("leaves out a made-up value or removal that would reach, and refuses the user's own", () => {
  const manifest = 'App a {spec: {selector: {app: none}}}';
  const field = {path: ['spec', 'selector', 'app'], values: ['none', 'other', 'web']};
  const {plan} = confined([manifest], {fields: [{...field, guessed: true}]});
  expect([plan.variants.map(String), plan.removals]).toEqual([['spec.selector.app="other"'], []]);
  expect(plan.leftOut.map(({field}) => field)).toEqual(['spec.selector.app="web"', 'spec.selector.app absent']);
  expect(() => confined([manifest], {fields: [field]})).toThrow('selects your Deployment web');
});

it("tells a child that acts on the user's objects from one that doesn't", () => {
  const harm = (text: string) => whyChildIsUnsafe(object(text), 'run001', surroundingsOf());
  expect(harm(`Deployment a {spec: {${pods('{role: api}')}}}`)).toMatch(/would be selected by your Service api/);
  expect(harm('HorizontalPodAutoscaler a {spec: {scaleTargetRef: {kind: Deployment, name: web}}}')).toMatch(
    /names your/,
  );
  expect(harm(`Deployment a {spec: {selector: {matchLabels: {app: web}}, ${pods('{app: web}')}}}`)).toBeUndefined();
  expect(harm('MutatingWebhookConfiguration a')).toMatch(/refuse your objects too/);
  expect(harm('Service a {spec: {selector: {app: web}}}')).toBeUndefined();
});

it("either refuses, or leaves no selector that joins the user's Pods and the copy's, and keeps the copy's own", () => {
  const [key, value] = [fc.constantFrom('a', 'b'), fc.constantFrom('x', 'y')];
  const labels = fc.dictionary(key, value, {noNullPrototype: true}).map((each) => JSON.stringify(each));
  const term = fc.record({
    key,
    operator: fc.constantFrom('In', 'NotIn', 'Exists', 'DoesNotExist'),
    values: fc.array(value, {minLength: 1}),
  });
  const selector = fc.array(term, {maxLength: 2}).map((matchExpressions) => JSON.stringify({matchExpressions}));
  const joins = (budget: any, job: any) => selects(selectorsIn(budget)[0]!, labelsIn(job)[1]!);
  let accepted = 0;
  const property = fc.property(selector, labels, selector, labels, (...drawn) => {
    const [theirs, ours] = [drawn.slice(0, 2), drawn.slice(2)].map(([sought, carried = '']) => [
      `PodDisruptionBudget budget {spec: {selector: ${sought}}}`,
      `Job job {spec: {${pods(carried)}}}`,
    ]) as [string[], string[]];
    let placed;
    try {
      placed = confined(ours, {users: theirs}).placed;
    } catch (error) {
      expect(String(error)).toContain('Nothing was created');
      return;
    }
    accepted++;
    expect([joins(object(theirs[0]!), placed[1]), joins(placed[0], object(theirs[1]!))]).toEqual([false, false]);
    expect(joins(placed[0], placed[1])).toBe(joins(object(ours[0]!), object(ours[1]!)));
  });
  fc.assert(property, {seed: 1, numRuns: 500});
  expect(accepted).toBeGreaterThan(100);
});
