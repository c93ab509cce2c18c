import {isMap} from '../../model/object.js';
import {rememberSecret} from '../../model/redact.js';
import {mapOf} from '../../kube/body-facts.js';

const WITHOUT_REPLY = /^\{"kind":"Event","apiVersion":"[^"]*","level":"(?:Metadata|Request)"/;

/**
 * A cheap test, usually decided by the line's start. False means that a native line definitely has no Secret in its
 * response.
 */
export function mayHoldSecrets(line: string): boolean {
  return !WITHOUT_REPLY.test(line) && line.includes('"kind":"Secret');
}

/** Registers the values in an event's response for redaction, if that is a Secret or a list of them. */
export function rememberSecretsIn(event: unknown): void {
  const reply = isMap(event) ? event.responseObject : undefined;
  if (!isMap(reply)) return;
  rememberSecret(reply);
  if (reply.kind !== 'SecretList' || !Array.isArray(reply.items)) return;
  // A list's items don't state their kind.
  for (const item of reply.items) rememberSecret({...mapOf(item), apiVersion: reply.apiVersion, kind: 'Secret'});
}
