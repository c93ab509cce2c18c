import {nameOf, type KubeObject} from '../../../model/object.js';
import {UserError} from '../../../model/user-error.js';
import type {Chosen} from '../subject/choose-all.js';
import {keepPodsRunning} from '../subject/keep-pods-running.js';
import {located} from '../subject/origin.js';
import type {Manifest} from '../subject/subject.js';
import {withoutUnreachableWebhooks} from '../subject/webhooks.js';

/**
 * Removes the webhooks that a sandbox can't call, and adapts Pods to its simulated node. `onCoverageNote` is called for
 * each object that loses a webhook, unless the controller's command will serve it.
 */
export function adaptToSandbox(
  chosen: Chosen,
  crds: KubeObject[],
  onCoverageNote: (coverageNote: string) => void,
): Chosen {
  const {installation} = chosen;
  const servedByCommand = installation.operator?.webhooks?.objects.map(nameOf) ?? [];
  const adapt = (given: KubeObject): KubeObject | undefined => {
    const {object, coverageNote} = withoutUnreachableWebhooks(given);
    if (coverageNote && !servedByCommand.includes(nameOf(given))) onCoverageNote(coverageNote);
    return object;
  };
  const adaptAll = (manifests: Manifest[]): Manifest[] =>
    manifests.flatMap(({type, object: given}) => {
      const object = adapt(given);
      return object ? {type, object} : [];
    });
  // The CRDs are installed already, so this is only for their coverage notes.
  crds.forEach(adapt);
  const subjects = chosen.subjects.map((subject) => {
    const {object: target} = subject.target;
    if (withoutUnreachableWebhooks(target).coverageNote) {
      const message = `The sandbox cannot reach the webhook in the target, ${nameOf(target)}. Run without --sandbox.`;
      throw new UserError(located(target, message));
    }
    return keepPodsRunning({...subject, shared: adaptAll(subject.shared)});
  });
  return {...chosen, subjects, installation: {...installation, objects: adaptAll(installation.objects)}};
}
