import type {ConnectOptions} from '../../kube/connect.js';

/** Lets a kubeconfig's credential plugin prompt, and print its login link. */
export function pluginTerminal(): ConnectOptions['terminal'] {
  return {interactive: process.stdin.isTTY === true, write: (text) => void process.stderr.write(text)};
}
