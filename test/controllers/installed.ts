import {appendFileSync, existsSync, readFileSync, writeFileSync} from 'node:fs';
import {createServer} from 'node:https';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {json} from 'node:stream/consumers';
import {setTimeout as sleep} from 'node:timers/promises';
import {parseArgs} from 'node:util';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';
import {loopbackCertificate} from '../../src/kube/certificate.js';
import {connect} from '../../src/kube/connect.js';

/** A correct controller that needs what installation.yaml gives it. It writes what it was given to $SEEN. */
const {values: flags} = parseArgs({
  options: {
    port: {type: 'string'},
    config: {type: 'string'},
    certs: {type: 'string', default: join(tmpdir(), 'k8s-webhook-server', 'serving-certs')},
    'own-certificate': {type: 'boolean'},
  },
});
const cluster = await connect({name: 'widget-controller'});

if (flags.config) {
  const config = JSON.parse(readFileSync(flags.config, 'utf8')) as {tokenFile: string};
  const review = await cluster.request<any>('POST', '/apis/authentication.k8s.io/v1/selfsubjectreviews', {body: {}});
  const pod = await cluster.request('GET', `/api/v1/namespaces/${cluster.namespace}/pods/${process.env.POD_NAME}`);
  const seen = {
    env: process.env,
    token: readFileSync(config.tokenFile, 'utf8'),
    user: review.status.userInfo.username,
    namespace: cluster.namespace,
    podUid: pod.metadata.uid,
  };
  writeFileSync(process.env.SEEN!, JSON.stringify(seen));
}

const [certFile, keyFile] = [join(flags.certs, 'tls.crt'), join(flags.certs, 'tls.key')];
if (flags['own-certificate'] && !existsSync(certFile)) {
  const {ca, cert, key} = await loopbackCertificate(undefined, ['webhook.widget-system.svc']);
  await cluster.request('PATCH', '/api/v1/namespaces/widget-system/secrets/webhook-cert', {
    body: {stringData: {'tls.crt': cert, 'tls.key': key}},
  });
  await cluster.request('PATCH', '/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/widgets', {
    contentType: 'application/json-patch+json',
    body: [{op: 'add', path: '/webhooks/0/clientConfig/caBundle', value: Buffer.from(ca).toString('base64')}],
  });
  while (!existsSync(certFile)) await sleep(50);
}
cluster.close();

/** Gives a Widget its color, which the CRD requires, and refuses one named `refused`. It lists the names in $SEEN.names. */
function answer({request: {uid, object, dryRun}}: any): object {
  if (!dryRun) appendFileSync(`${process.env.SEEN}.names`, `${object.metadata.name}\n`);
  const patch = object.spec.color ? [] : [{op: 'add', path: '/spec/color', value: 'blue'}];
  const response = object.metadata.name.startsWith('refused')
    ? {uid, allowed: false, status: {code: 400, message: 'that name is reserved'}}
    : {uid, allowed: true, patchType: 'JSONPatch', patch: Buffer.from(JSON.stringify(patch)).toString('base64')};
  return {apiVersion: 'admission.k8s.io/v1', kind: 'AdmissionReview', response};
}

/** The versions are alike. It writes the last one that was asked for to $SEEN. */
function convert({apiVersion, kind, request: {uid, desiredAPIVersion, objects}}: any): object {
  writeFileSync(process.env.SEEN!, JSON.stringify({convertedTo: desiredAPIVersion}));
  const convertedObjects = objects.map((object: object) => ({...object, apiVersion: desiredAPIVersion}));
  return {apiVersion, kind, response: {uid, convertedObjects, result: {status: 'Success'}}};
}

const server = createServer({cert: readFileSync(certFile), key: readFileSync(keyFile)}, (request, response) => {
  response.setHeader('content-type', 'application/json');
  const handle = request.url?.startsWith('/convert') ? convert : answer;
  void json(request).then((review) => response.end(JSON.stringify(handle(review))));
});
// Well after its watches have begun, so that a run which waits only for those is refused its first write.
setTimeout(() => server.listen(Number(flags.port), '127.0.0.1'), 1500);
await serve(WidgetController);
process.exit();
