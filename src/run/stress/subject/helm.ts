import {execFile} from 'node:child_process';
import {existsSync} from 'node:fs';
import {access} from 'node:fs/promises';
import {devNull} from 'node:os';
import {basename, join, resolve} from 'node:path';
import {promisify} from 'node:util';
import type {KubeObject} from '../../../model/object.js';
import {LIMITS} from '../../../model/limits.js';
import {mapOf} from '../../../kube/body-facts.js';
import {UserError} from '../../../model/user-error.js';
import {decodeYaml, tooLarge} from '../../../files/yaml-file.js';
import {parseDocuments, readDocuments} from './documents.js';
import {explainHelmFailure, type HelmError} from './helm-failure.js';
import {cannotRead, readManifestText} from './manifest-text.js';
import {objectsOf} from './objects.js';

const MAX_RELEASE_NAME = 53;
const SOURCE = '# Source: ';

export interface Release {
  values?: string[];
  namespace?: string;
  /** The Kubernetes version that the chart's templates see, as in `1.34` or `v1.34.3`. */
  kubernetesVersion?: string;
  signal?: AbortSignal;
}

/** The objects that `helm install` would create, CRDs included. No cluster is contacted. */
export async function renderChart(chart: string, release: Release): Promise<KubeObject[]> {
  const {values = [], namespace = 'default', kubernetesVersion, signal} = release;
  for (const file of values) await access(file).catch((error: unknown) => cannotRead(file, error, '--values'));
  const args = [
    ...['template', '--include-crds', '--skip-tests', `--namespace=${namespace}`],
    ...(kubernetesVersion ? [`--kube-version=${kubernetesVersion.replace(/^v?\d+\.\d+$/, '$&.0')}`] : []),
    // helm reads this flag as a line of CSV.
    ...values.map((file) => `--values="${resolve(file).replaceAll('"', '""')}"`),
    ...['--', await releaseName(chart), chart],
  ];
  const env = {...process.env, KUBECONFIG: devNull};
  const output = `the output of "helm template ${chart}"`;
  const options = {env, encoding: 'buffer', maxBuffer: LIMITS.yamlFile, signal} as const;
  const rendered = await promisify(execFile)('helm', args, options).catch((error: HelmError) => {
    signal?.throwIfAborted();
    throw error.code === 'ERR_CHILD_PROCESS_STDIO_MAXBUFFER'
      ? tooLarge(output)
      : new UserError(explainHelmFailure(chart, error));
  });
  const stdout = decodeYaml(rendered.stdout);
  // Before the first document, helm may say what it pulled from a registry.
  const text = stdout.slice(Math.max(0, stdout.search(/^---$/m)));
  const documents = await readDocuments(text, output, signal);
  let latest: string | undefined;
  const sources = text.split('\n').map((line) => (line.startsWith(SOURCE) ? (latest = line) : latest));
  return objectsOf(documents, (line) => {
    const source = sources[line - 1];
    const place = source ? {file: templateFile(chart, source.slice(SOURCE.length).trim())} : {file: output, line};
    return {via: 'helm', given: chart, ...place};
  }).filter(isInstalled);
}

/** The chart's own name, with which the usual `fullname` template gives the names in the chart's documentation. */
async function releaseName(chart: string): Promise<string> {
  const file = join(chart, 'Chart.yaml');
  const {name} = mapOf(existsSync(file) ? (await parseDocuments(await readManifestText(file), file))[0] : undefined);
  const text = typeof name === 'string' ? name : basename(chart).replace(/(?:-v?\d+\.\d.*)?\.tgz$|[:@].*/, '');
  const label = text.toLowerCase().replace(/[^a-z0-9]+/g, '-');
  return label.slice(0, MAX_RELEASE_NAME).replace(/^-|-$/g, '') || 'release';
}

/** helm starts a template's path with the chart's name, which need not be its folder's. */
function templateFile(chart: string, source: string): string {
  const file = join(chart, source.replace(/^[^/]*\//, ''));
  return existsSync(file) ? file : source;
}

/** `helm template` also prints the hooks that run only at an upgrade, a rollback or a deletion. */
function isInstalled({metadata}: KubeObject): boolean {
  const hooks = metadata.annotations?.['helm.sh/hook'];
  return typeof hooks !== 'string' || hooks.includes('install');
}
