/** The tool's field manager, and the start of its User-Agent: these distinguish its writes from a controller's. */
export const TOOL = 'kubectl-reconcile';

/** The same for the sandbox's simulated node. */
export const SIMULATED_NODE = `${TOOL}-node`;

/** Starts every label and annotation key that the tool sets. */
export const KEY_PREFIX = `${TOOL}/`;

/** Whether a field manager or User-Agent is the tool's, or its simulated node's. */
export function isTool(writer: string | undefined): boolean {
  if (!writer?.startsWith(TOOL)) return false;
  const [product] = writer.split('/', 1);
  return product === TOOL || product === SIMULATED_NODE;
}
