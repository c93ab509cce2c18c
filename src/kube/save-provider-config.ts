import {readFile, realpath, rename, rm, stat, writeFile} from 'node:fs/promises';
import {parseDocument} from 'yaml';
import {decodeYaml} from '../files/yaml-file.js';
import type {UserSource} from './kubeconfig.js';

/** Sets keys of a user's `auth-provider.config`. It takes kubectl's lock, and keeps the file's mode, links and comments. */
export async function saveProviderConfig({path, name}: UserSource, values: Record<string, string>): Promise<void> {
  const [lock, file] = [`${path}.lock`, await realpath(path)];
  const draft = `${file}.${process.pid}.tmp`;
  await writeFile(lock, '', {flag: 'wx'});
  try {
    const document = parseDocument(decodeYaml(await readFile(file)), {merge: true});
    const {users} = document.toJS() as {users: Array<{name: string}>};
    const config = ['users', users.findIndex((user) => user.name === name), 'user', 'auth-provider', 'config'];
    if (!document.hasIn(config)) throw new Error(`the user "${name}" has no auth-provider of its own`);
    for (const [key, value] of Object.entries(values)) document.setIn([...config, key], value);
    await writeFile(draft, document.toString({lineWidth: 0}), {mode: (await stat(file)).mode, flush: true});
    await rename(draft, file);
  } finally {
    await Promise.all([draft, lock].map((each) => rm(each, {force: true})));
  }
}
