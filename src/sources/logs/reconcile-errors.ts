import type {FailedReconcile} from '../../model/entry.js';
import {unescaped} from '../conflict-messages.js';

/** How frameworks say that a reconcile has ended with an error. */
const FAILED =
  /Reconciler error|[Ee]rror (?:syncing|reconciling)|[Ff]ailed to (?:sync|reconcile)|(?:[Ss]ync|[Rr]econcil\w+) failed|failed with an exception|Error during event processing/;

const NAME = String.raw`"[\w.:@/-]{0,253}"`;
const RESOURCE = String.raw`[a-z][\w.-]{0,200}(?: ${NAME})?`;

/** Each matches only the part of the API server's message that is made of names. The first match decides. */
const SERVER_ERRORS = (
  [
    [
      403,
      String.raw`${RESOURCE} is forbidden: User ${NAME} cannot \w+ resource ${NAME} in API group ${NAME}(?: in the namespace ${NAME}| at the cluster scope)?`,
    ],
    [403, String.raw`${RESOURCE} is forbidden(?:: exceeded quota: [\w.-]+)?`],
    [400, String.raw`admission webhook ${NAME} denied the request`],
    [422, String.raw`[A-Z][\w.-]{0,200} ${NAME} is invalid(?:: \[?[\w.[\]]{1,200}(?=:))?`],
    [500, String.raw`failed calling webhook ${NAME}`],
    [404, String.raw`no matches for kind ${NAME} in version ${NAME}`],
    [404, String.raw`(?:[A-Z][\w.-]{0,200}|[a-z][a-z\d]{0,200}s(?:\.[a-z\d.-]+)?) ${NAME} not found`],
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
