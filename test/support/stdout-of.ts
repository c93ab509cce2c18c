import type {KubectlResult} from './control-plane.js';

/** Throws if the command fails, so that a failed set-up or an empty reply can't make a test pass. */
export async function stdoutOf(command: Promise<KubectlResult>): Promise<string> {
  const {code, stdout, stderr} = await command;
  if (code !== 0) throw new Error(`kubectl exited with code ${code}: ${stderr}`);
  return stdout;
}
