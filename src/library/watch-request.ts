import {mayBeSame} from '../model/address.js';
import {nameOf as nameOfObject, type KubeObject} from '../model/object.js';
import {printable} from '../model/printable.js';
import {UserError} from '../model/user-error.js';
import type {WatchOptions} from '../run/watch/watch.js';
import type {Host} from './host.js';
import type {watchOptions} from './options/declarations.js';
import type {Values} from './options/option.js';

type Given = Values<typeof watchOptions>;

export function namesNothing(targets: string[], {files, kustomize, allNamespaces}: Given): boolean {
  return targets.length === 0 && !files?.length && !kustomize?.length && !allNamespaces;
}

/** The targets as the user wrote them, for messages. */
export function subjectOf(targets: string[], {files = [], kustomize = [], selector}: Given): string {
  const flags = [...kustomize.map((path) => `-k ${path}`), ...files.map((path) => `-f ${path}`)];
  return [...targets, ...flags, ...(selector ? ['-l', selector] : [])].join(' ') || 'all';
}

/** What to watch: named targets, the objects that manifests name, or everything. */
export async function requestOf(
  targets: string[],
  options: Given,
  host: Host,
): Promise<Pick<WatchOptions, 'manifests' | 'isOverview'>> {
  const {nameOf} = host;
  const {files = [], kustomize = []} = options;
  if (files.length + kustomize.length > 0) return {isOverview: false, manifests: await manifestsOf(options, host)};
  const isOverview = targets.length === 0 || targets.join() === 'all';
  const misfit = (['untilConverged', 'selector', 'with'] as const).find((key) => options[key]);
  if (isOverview && misfit) throw new UserError(`${nameOf(misfit)} needs a target. Name a type, such as deployments.`);
  return {isOverview};
}

async function manifestsOf(options: Given, {nameOf, signal, progress}: Host): Promise<KubeObject[]> {
  const {files = [], kustomize, namespace, allNamespaces} = options;
  if (allNamespaces)
    throw new UserError(`Manifests name their objects, so ${nameOf('allNamespaces')} has no use. Leave it out.`);
  const {readManifests} = await import('../run/stress/subject/manifests.js');
  const objects = await readManifests({files, kustomize}, {signal, note: (text) => progress.note(printable(text))});
  const elsewhere = objects.find(({metadata}) => !mayBeSame(metadata.namespace, namespace));
  if (!elsewhere) return objects;
  throw new UserError(
    `${nameOfObject(elsewhere)} is in namespace ${elsewhere.metadata.namespace}, not ${namespace}. Leave ${nameOf('namespace')} out.`,
  );
}
