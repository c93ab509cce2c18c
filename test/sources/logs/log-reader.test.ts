import fc from 'fast-check';
import {describe, expect, it} from 'vitest';
import {linesIn} from '../../../src/sources/logs/exported-lines.js';
import {LogReader} from '../../../src/sources/logs/log-reader.js';

const STALE =
  'Operation cannot be fulfilled on deployments.apps "web": the object has been modified; please apply your changes to the latest version and try again';
const TIME = '2025-03-04T05:06:07Z';
const AT = Date.parse(TIME);
const quoted = JSON.stringify(STALE);
const status = JSON.stringify({kind: 'Status', message: STALE, reason: 'Conflict', code: 409});
const parent = {controller: 'widget', namespace: 'shop', name: 'parent'};
const zap = (msg: string, more = {}) =>
  JSON.stringify({level: 'error', ts: TIME, msg, ...parent, error: STALE, ...more});

function hitsOf(...lines: string[]) {
  const reader = new LogReader(AT);
  return lines.flatMap((line) =>
    [...linesIn(line)].flatMap(({text, ...envelope}) => reader.read(text, envelope).conflicts),
  );
}

const LINES: Array<[string, string, {agent?: string; untimed?: boolean; reconciling?: string}]> = [
  [
    'klog',
    `E0304 05:06:07.000000       1 sync.go:12] "Failed" logger="deployment-controller" deployment="shop/web" err=${quoted}`,
    {agent: 'deployment-controller', reconciling: 'web', untimed: true},
  ],
  [
    'klog, unstructured',
    `E0304 05:06:07.000000 1 a.go:1] sync "shop/web" failed with ${STALE}`,
    {reconciling: 'web', untimed: true},
  ],
  [
    'klog, from a web page',
    `E0304 05:06:07.000000 1 a.go:1] sync "shop/web" failed with ${STALE}`.replaceAll(' ', '\u00a0'),
    {reconciling: 'web', untimed: true},
  ],
  [
    'klog JSON',
    JSON.stringify({ts: AT + 0.1, msg: 'Failed', pod: {name: 'a', namespace: 'shop'}, err: STALE}),
    {reconciling: 'a'},
  ],
  ['zap JSON', zap('Reconciler error'), {agent: 'widget', reconciling: 'parent'}],
  [
    'zap JSON in seconds',
    zap('Failed', {ts: AT / 1000, errorVerbose: STALE}),
    {agent: 'widget', reconciling: 'parent'},
  ],
  [
    'zap console',
    `${TIME}\tERROR\tFailed\t${JSON.stringify({...parent, error: STALE})}`,
    {agent: 'widget', reconciling: 'parent'},
  ],
  ['logrus', `time="2025-03-04T06:06:07+01:00" level=error msg=${quoted} namespace=shop`, {}],
  ['logrus JSON', JSON.stringify({level: 'error', msg: STALE, namespace: 'shop', time: TIME}), {}],
  [
    'kopf',
    `[2025-03-04 05:06:07,000] kopf.objects   [ERROR   ] [shop/parent] Failed: ${status}`,
    {reconciling: 'parent', untimed: true},
  ],
  [
    'fabric8',
    `2025-03-04 05:06:07,000 ERROR [io.jav.Dispatcher] Failure executing: PUT at: https://example.invalid/apis/apps/v1/namespaces/shop/deployments/web. Message: ${STALE}. Received status: Status(message=${STALE}, reason=Conflict)`,
    {untimed: true},
  ],
  [
    'kube-rs',
    `${TIME}  WARN reconciling object{object.ref=Widget.v1.example.com/parent.shop}: app: ApiError: ${STALE}: Conflict (ErrorResponse { message: ${quoted} })`,
    {},
  ],
];

describe.each(LINES)('%s', (_, line, more) => {
  const rejection = {reason: 'Conflict', case: 'stale-version', message: STALE};
  const conflict = {source: 'logs', code: 409, resource: 'deployments.apps', namespace: 'shop', name: 'web', rejection};

  it('gives the contended object, and only the message', () => {
    for (const form of [line, `operator-5d8 manager ${line}`, `\x1b[31m${line}\x1b[0m\r`]) {
      expect(new LogReader(AT).read(form)).toEqual({recognised: true, at: AT, conflicts: [{...conflict, ...more}]});
    }
  });

  it('takes the time that it lacks from a prefix', () => {
    const forms = [
      [`${TIME} stderr F ${line}`],
      [`${TIME} stderr P ${line.slice(0, 150)}`, `${TIME} stderr F ${line.slice(150)}`],
      [`test\tRun e2e\t${TIME} ${line}`],
      [JSON.stringify({log: `${line}\n`, stream: 'stderr', time: TIME})],
    ];
    for (const form of forms) expect(hitsOf(...form)).toEqual([{...conflict, ...more, untimed: undefined}]);
  });
});

it.each([
  ['configmaps "a" already exists', {resource: 'configmaps', rejection: {reason: 'AlreadyExists'}}],
  ['object is being deleted: pods "a" already exists', {resource: 'pods', rejection: {case: 'being-deleted'}}],
  [
    'Operation cannot be fulfilled on NetworkPolicy.networking.k8s.io "a": the UID in the precondition (1) does not match the UID in record (2)',
    {resource: 'networkpolicies.networking.k8s.io', rejection: {case: 'precondition'}},
  ],
  [
    'Apply failed with 2 conflicts: conflicts with "hpa" using apps/v1:\n- .spec.replicas\n- .spec.containers[name="a"].image',
    {resource: 'unknown', rejection: {case: 'apply'}},
  ],
])('reads %s', (message, expected) => {
  const conflicts = hitsOf(zap('Failed', {error: `token=hunter2: ${message} token=hunter2`}));
  expect(conflicts).toMatchObject([expected]);
  expect(conflicts[0]?.rejection?.message).toBe(message);
});

it('takes no other complaint for a 409', () => {
  expect(hitsOf('relation "users" already exists', 'address "a" already exists', 'HTTP 409')).toEqual([]);
  expect(new LogReader().read('Dear diary').recognised).toBe(false);
});

describe('a 409 logged twice', () => {
  it('counts once for each reconcile', () => {
    const pass = (reconcileID?: string) => [zap('Failed', {reconcileID}), zap('Reconciler error', {reconcileID})];
    expect(hitsOf(...pass('a'), ...pass('b'))).toHaveLength(2);
    expect(hitsOf(...pass(), ...pass(), zap('Reconciler error'))).toHaveLength(3);
  });

  const traceback = [
    'Traceback (most recent call last):',
    '  File "/app/op.py", line 3, in update',
    '    api.replace(body)',
    'kubernetes.client.exceptions.ApiException: (409)',
    'Reason: Conflict',
    `HTTP response body: ${status}`,
  ];

  it('counts once with its traceback', () => {
    const header = '[2025-03-04 05:06:07,000] kopf.objects [ERROR   ] [shop/parent] Handler failed';
    const chained = [...traceback, '', 'During handling of the above exception, another', '', ...traceback];
    expect(hitsOf(`${header}: ${STALE}`, ...traceback, header, ...chained)).toMatchObject([
      {namespace: 'shop'},
      {namespace: 'shop'},
    ]);
    const exception = `io.fabric8.kubernetes.client.KubernetesClientException: ${STALE}`;
    const java = [
      `05:06:07.000 [main] ERROR App - ${STALE}`,
      exception,
      '\tat a.B.c(B.java:1)',
      `Caused by: ${exception}`,
    ];
    expect(hitsOf(...java, ...java)).toHaveLength(2);
  });

  it('is not the same as two 409s', () => {
    expect(hitsOf(...traceback, ...traceback)).toHaveLength(2);
    expect(hitsOf(STALE, STALE)).toHaveLength(2);
  });
});

it('keeps nothing of the text around a message, however deeply it is quoted', () => {
  fc.assert(
    fc.property(fc.string(), fc.string(), fc.nat(3), (before, after, depth) => {
      let line = `${before} ${STALE} ${after}`;
      for (let level = 0; level < depth; level++) line = JSON.stringify(line);
      expect(hitsOf(line).map(({rejection}) => rejection?.message)).toEqual([STALE]);
    }),
    {seed: 1},
  );
});

it.each([
  'example.com/shop/internal/controller.(*Reconciler).Reconcile',
  'sigs.k8s.io/controller-runtime/pkg/internal/controller.(*Controller[...]).Start.func1.1',
  'k8s.io/client-go/util/retry.OnError.func1',
  'shop/internal/queue.Drain[...]',
  'main.main',
  'main.(*server).run.func2',
  'runtime.goexit',
  '\t/src/cmd/main.go:41',
])('reads %j as part of a Go stack trace', (frame) => {
  const reader = new LogReader(AT);
  reader.read(`${TIME}\tERROR\tFailed\t${JSON.stringify({...parent, error: STALE})}`);
  expect(reader.read(frame)).toEqual({recognised: true, at: AT, conflicts: []});
});

it.each([
  ["kubectl's prefix", `[pod/op-7c9d8-xk2lz/manager] level=error msg=${quoted}`, 'op-7c9d8-xk2lz'],
  ["stern's prefix", `op-0 manager level=error msg=${quoted}`, 'op-0'],
  ['a field, before the Pod', `[pod/op-0/manager] ${zap('Failed')}`, 'widget'],
  ["a logger's name", zap('Failed', {controller: undefined, logger: 'controllers.Widget'}), 'Widget'],
  ["klog's file", `E0304 05:06:07.000000 1 resource_quota_controller.go:9] ${STALE}`, 'resource-quota-controller'],
])('names the controller from %s', (_, line, agent) => {
  expect(hitsOf(line)).toMatchObject([{agent}]);
});

it.each(['<redacted>', '***', '[name]', 'REDACTED', 'web-<id>'])(
  'takes %s for no name, and keeps none of it',
  (name) => {
    const [hit, ...others] = hitsOf(zap('Failed', {error: STALE.replace('web', name)}).replace('<', '\\u003c'));
    expect([hit?.name, others]).toEqual([undefined, []]);
    expect(hit?.rejection?.message).toBe(STALE.replace('web', '<redacted>'));
  },
);

it('counts an error that two layers log once, and each time that one layer logs it', () => {
  const logrus = (text: string) => `time="${TIME}" level=error msg=${JSON.stringify(`${text}: ${STALE}`)}`;
  expect(hitsOf(logrus('saving'), logrus('sync failed'))).toHaveLength(1);
  expect(hitsOf(logrus('saving'), logrus('sync failed'), logrus('saving'), logrus('sync failed'))).toHaveLength(2);
  expect(hitsOf(`[pod/a-0/c] ${logrus('saving')}`, `[pod/b-0/c] ${logrus('sync failed')}`)).toHaveLength(2);
});

it.each([
  [
    'Deployment.apps "web" is invalid: spec.selector: Invalid value: "hunter2"',
    422,
    'Deployment.apps "web" is invalid: spec.selector',
  ],
  [
    'admission webhook "a.example.com" denied the request: hunter2',
    400,
    'admission webhook "a.example.com" denied the request',
  ],
  ['login as admin:hunter2 failed', undefined, undefined],
  ['credentials "hunter2" not found', undefined, undefined],
  ['Token "hunter2" is invalid', undefined, undefined],
])("keeps only the API server's names from the error %s", (error, code, message) => {
  const {failure} = new LogReader(AT).read(zap('Reconciler error', {error}));
  expect(failure).toEqual({
    type: 'failed-reconcile',
    agent: 'widget',
    namespace: 'shop',
    name: 'parent',
    code,
    message,
  });
});
