import {expect, onTestFinished, test, vi} from 'vitest';
import {runExecPlugin} from '../../src/kube/exec-plugin.js';

/** Its token is the ExecCredential that it was given. */
const SCRIPT = `
  console.error('Open the link to log in');
  console.log(JSON.stringify({status: {token: process.env.KUBERNETES_EXEC_INFO}}));`;

async function isInteractive(terminal, interactiveMode?) {
  const exec = {apiVersion: 'v', command: process.execPath, args: ['-e', SCRIPT], interactiveMode};
  const {authorization} = await runExecPlugin(exec, {}, undefined, {terminal, signal: new AbortController().signal});
  return JSON.parse(authorization!.replace('Bearer ', '')).spec.interactive;
}

test('without a terminal, a plugin cannot prompt and its stderr is discarded', async () => {
  const write = vi.spyOn(process.stderr, 'write');
  onTestFinished(() => write.mockRestore());
  expect(await isInteractive(undefined)).toBe(false);
  expect(write).not.toHaveBeenCalled();
  await expect(isInteractive(undefined, 'Always')).rejects.toThrow(/needs a terminal/);
});

test.each([
  [true, undefined, true],
  [true, 'Never', false],
  [false, undefined, false],
])(
  'with a terminal that can prompt (%s) and interactiveMode %s, the plugin is told %s',
  async (canPrompt, mode, expected) => {
    let stderr = '';
    const terminal = {interactive: canPrompt, write: (text) => (stderr += text)};
    expect(await isInteractive(terminal, mode)).toBe(expected);
    await expect.poll(() => stderr, {timeout: 20_000}).toBe('Open the link to log in\n');
  },
);
