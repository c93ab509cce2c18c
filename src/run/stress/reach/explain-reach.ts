import {nameOf} from '../../../model/object.js';
import {isCustom} from '../subject/definitions.js';
import {located} from '../subject/origin.js';
import type {Subject} from '../subject/subject.js';
import {mayOnlyRead} from './allowed-references.js';
import type {Reached} from './separate.js';

/** Says how a manifest would affect one of the user's objects, and how to avoid that. */
export function explainReach(reach: Reached, {target}: Subject): string {
  const {manifest, by, other} = reach;
  const argument = other && `${other.kind.toLowerCase()}/${other.metadata.name}`;
  const isNamespaceLocal =
    manifest.type.namespaced && by !== 'address' && (!other || other.metadata.namespace !== undefined);
  // Another sample of the target's kind is never an input.
  const canCopy =
    isNamespaceLocal && other !== undefined && by !== 'labels' && !(isCustom(other) && other.kind === target.type.kind);
  const fixes = [
    ...(canCopy ? [`give each trial a copy with --with ${argument}`] : []),
    ...(isNamespaceLocal && by !== 'reference' && target.type.namespaced ? ['leave out --same-namespace'] : []),
    ...(by === 'address' ? ['give it an unused address'] : []),
    ...(!isNamespaceLocal && by === 'reference' ? ['remove that field'] : []),
    ...(!isNamespaceLocal && by === 'effect' ? ['leave it out of the manifests'] : []),
    ...(other && mayOnlyRead(manifest.object, reach)
      ? [`if that is only read, pass --allow-reference ${argument}`]
      : []),
  ];
  const advice = fixes.length > 0 ? ` ${fixes.join(', or ').replace(/^./, (letter) => letter.toUpperCase())}.` : '';
  return located(manifest.object, `${nameOf(manifest.object)} ${reach.text}.${advice}`);
}
