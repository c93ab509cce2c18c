import {appendFileSync} from 'node:fs';
import {join} from 'node:path';
import {PassThrough} from 'node:stream';
import {expect, it, onTestFinished, vi} from 'vitest';
import {History} from '../src/model/history.js';
import {propose} from '../src/cli/init/propose.js';
import {credentialsFor} from '../src/kube/credentials.js';
import {findEndpoint} from '../src/kube/endpoint.js';
import {followAudit} from '../src/sources/audit/follow-audit.js';
import {openLogs} from '../src/sources/logs/live-logs.js';
import type {SourceContext} from '../src/sources/source.js';
import {readManifests} from '../src/run/stress/subject/manifests.js';
import {linesOf, samplePath} from './run/check/saved-files.js';
import {kubectl, until} from './support/control-plane.js';
import {savedByPowerShell} from './support/encodings.js';
import {folderOf} from './support/folder.js';

const savedFolder = (files: Record<string, string>) =>
  folderOf(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, savedByPowerShell(text)])));
const MAP = 'apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\ndata:\n  k: |\n    Zoë 東京\n';

function pipeIn(text: string): void {
  const stdin = vi
    .spyOn(process, 'stdin', 'get')
    .mockReturnValue(new PassThrough().end(savedByPowerShell(text)) as any);
  onTestFinished(() => stdin.mockRestore());
}

it('reads a kubeconfig as kubectl does, and the files that it names', async () => {
  const config = `apiVersion: v1
kind: Config
current-context: zoë
clusters: [{name: a, cluster: {server: "https://127.0.0.1:1"}}]
users: [{name: a, user: {tokenFile: token, client-certificate: pem, client-key: pem}}]
contexts: [{name: zoë, context: {cluster: a, user: a, namespace: shop}}]
`;
  const kubeconfig = join(savedFolder({config, token: 'abc\n', pem: 'PEM\n'}), 'config');
  const endpoint = await findEndpoint({kubeconfig}, {});
  const {stdout} = await kubectl(['config', 'current-context', '--kubeconfig', kubeconfig]);
  expect([stdout, endpoint.context, endpoint.namespace]).toEqual(['zoë\n', 'zoë', 'shop']);
  const credentials = await credentialsFor(endpoint, undefined, new AbortController().signal);
  expect(await credentials.get()).toMatchObject({authorization: 'Bearer abc', cert: Buffer.from('PEM\r\n')});
});

it('reads manifests from stdin, and from a folder with a kustomization', async () => {
  pipeIn(MAP);
  const folder = savedFolder({
    'kustomization.yaml': 'resources: [a.yaml]\npatches: [{path: b.yaml}]\n',
    'a.yaml': MAP,
    'b.yaml': MAP,
  });
  const objects = await readManifests({files: ['-', folder]});
  expect(objects).toMatchObject([{data: {k: 'Zoë 東京\n'}}, {data: {k: 'Zoë 東京\n'}}]);
});

it('follows an audit log', async () => {
  const conflict = `${linesOf(samplePath('causes')).find((line) => line.includes('"code":409'))}\n`;
  const [path, codes] = [join(savedFolder({log: conflict}), 'log'), [] as unknown[]];
  const follower = await followAudit(path, {onWrite: ({code}) => codes.push(code)});
  appendFileSync(path, Buffer.from(conflict, 'utf16le'));
  await follower.close();
  expect(codes).toEqual([409]);
});

it("follows a controller's log on stdin", async () => {
  pipeIn('E0304 05:06:07.000000 1 a.go:1] secrets "login" already exists\n');
  const onWrite = vi.fn();
  await openLogs({history: new History(), onWrite} as unknown as SourceContext, '-', 'default');
  await until(() => onWrite.mock.calls.length > 0);
  expect(onWrite.mock.calls).toMatchObject([[{code: 409, name: 'login'}, expect.any(Number)]]);
});

it("proposes the same from a project's files", () => {
  const files = {
    'go.mod': 'require sigs.k8s.io/controller-runtime v0.22.4\n',
    'cmd/main.go': 'package main\n\nfunc main() {}\n',
    'crd.yaml':
      'apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\nspec:\n  group: example.com\n  names: {kind: Widget}\n',
    'sample.yaml': 'apiVersion: example.com/v1\nkind: Widget\n',
  };
  const proposal = propose(savedFolder(files));
  expect(proposal).toEqual(propose(folderOf(files)));
  expect(JSON.stringify(proposal)).toMatch(/crd\.yaml.*sample\.yaml/);
});
