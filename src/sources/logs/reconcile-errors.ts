import type {FailedReconcile} from '../../model/entry.js';
import {unescaped} from '../conflict-messages.js';

/** How frameworks say that a reconcile has ended with an error, and the errors that end one whatever the line says. */
const FAILED =
  /Reconciler error|[Ee]rror (?:syncing|reconciling)|[Ff]ailed to (?:sync|reconcile)|(?:[Ss]ync|[Rr]econcil\w+) failed|failed with an exception|Error during event processing|is forbidden: (?:User|exceeded quota)|denied the request|failed calling webhook/;

const NAME = String.raw`"[\w.:@/-]{0,253}"`;
const CORE = 'Pod|Secret|ConfigMap|Service|ServiceAccount|Namespace|PersistentVolumeClaim|PersistentVolume|Event|Node';
/** Other services' errors use the same words, and may quote a credential. So a type must be a core one, or have a group. */
const TYPE = String.raw`(?:${CORE}|(?:${CORE.toLowerCase()}|endpoint)s|\w{1,100}\.(?:apps|batch|policy|autoscaling|[a-z\d-]{1,100}\.[a-z\d.-]{1,200}))`;
const RESOURCE = String.raw`${TYPE}(?: ${NAME})?`;

/** Each matches only the part of the API server's message that is made of names. The first match decides. */
const SERVER_ERRORS = (
  [
    [
      403,
      String.raw`${RESOURCE} is forbidden: User ${NAME} cannot \w+ resource ${NAME} in API group ${NAME}(?: in the namespace ${NAME}| at the cluster scope)?`,
    ],
    [403, String.raw`${RESOURCE} is forbidden(?:: exceeded quota: [\w.-]+)?`],
    [400, String.raw`admission webhook ${NAME} denied the request`],
    [422, String.raw`${TYPE} ${NAME} is invalid(?:: \[?[\w.[\]]{1,200}(?=:))?`],
    [500, String.raw`failed calling webhook ${NAME}`],
    [404, String.raw`no matches for kind ${NAME} in version ${NAME}`],
    [404, String.raw`${TYPE} ${NAME} not found`],
  ] as const
).map(([code, source]) => ({code, pattern: new RegExp(String.raw`(?<![\w.-])${source}`)}));

export function tellsOfFailedReconcile(text: string): boolean {
  return FAILED.test(text);
}

/** Empty if the error is not the API server's. The rest of a line may contain anything, even a credential. */
export function serverErrorIn(text: string): Pick<FailedReconcile, 'code' | 'message'> {
  const plain = unescaped(text);
  for (const {code, pattern} of SERVER_ERRORS) {
    const [message] = pattern.exec(plain) ?? [];
    if (message !== undefined) return {code, message};
  }
  return {};
}
