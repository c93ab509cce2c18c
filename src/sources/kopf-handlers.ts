import type {History} from '../model/history.js';

const SUCCEEDED = /\bHandler '([^'\s]{1,253})' succeeded\./;
/** Sub-handlers can be named after the objects that they serve. */
const MAX_HANDLERS = 1000;

/**
 * Returns a listener for the controller's output that records, once each, the handlers that kopf reports as succeeded.
 */
export function handlerRecorder(history: History): (line: string) => void {
  const seen = new Set<string>();
  return (line) => {
    const id = SUCCEEDED.exec(line)?.[1];
    if (id === undefined || seen.has(id) || seen.size >= MAX_HANDLERS) return;
    seen.add(id);
    history.append({type: 'handler', id});
  };
}
