import {nameOf} from '../history/object.js';
import {hasCode} from '../kube/api-error.js';
import {UserError} from '../user-error.js';
import {lacksAccount, type Copy} from './lab/copy.js';
import type {Manifest} from './subject/subject.js';
import {Spec} from './values/spec.js';

/** Why the server would refuse it, from a dry run. */
async function refusal(copy: Copy, spec: Spec, manifest: Manifest): Promise<string | undefined> {
  try {
    await copy.rehearse(spec, manifest);
    return undefined;
  } catch (error) {
    if (lacksAccount(error)) return undefined;
    if (!hasCode(error, 400, 403, 409, 422, 500)) throw error;
    // The server quotes the value that it refuses.
    return manifest.object.kind === 'Secret' && error.code !== 403 ? `${error.reason || 'Invalid'}` : error.message;
  }
}

function rejected(spec: Spec, what: string, why: string): UserError {
  return new UserError(`The server rejects ${what} ${spec.toString()}: ${why.replace(/\.$/, '')}. Change that --vary.`);
}

/** Throws unless every spec can be created. `copy` must be empty. */
export async function rehearseCreates(copy: Copy, specs: Spec[]): Promise<void> {
  const asGiven = new Spec(copy.subject, new Map());
  for (const spec of specs) {
    for (const manifest of spec.field ? [spec.field.of] : copy.manifests) {
      const why = await refusal(copy, spec, manifest);
      if (why === undefined) continue;
      const ownFault = spec.field ? undefined : await refusal(copy, asGiven, manifest);
      if (ownFault === undefined) throw rejected(spec, `${nameOf(manifest.object)} with`, why);
      throw new UserError(`The server rejects ${nameOf(manifest.object)}: ${ownFault.replace(/\.$/, '')}.`);
    }
  }
}

/** Throws unless `copy` can be updated to every spec. */
export async function rehearseUpdates(copy: Copy, specs: Spec[]): Promise<void> {
  for (const spec of specs) {
    const why = spec.field && (await refusal(copy, spec, spec.field.of));
    if (why !== undefined) throw rejected(spec, 'an update to', why);
  }
}
