import {createInterface} from 'node:readline/promises';

/** Asks on the terminal. Anything but a yes is a no, the end of stdin included. */
export async function agrees(question: string, signal: AbortSignal): Promise<boolean> {
  const terminal = createInterface({input: process.stdin, output: process.stderr, terminal: false});
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const asked = terminal.question(`${question} [y/N] `, {signal});
  const answer = await Promise.race([asked, closed]).finally(() => terminal.close());
  return /^y(es)?$/i.test(answer.trim());
}
