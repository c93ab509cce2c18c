import {readFile, rm, stat, truncate, writeFile} from 'node:fs/promises';
import {setTimeout as sleep} from 'node:timers/promises';
import {parseDocument} from 'yaml';
import {decodeYaml} from '../files/yaml-file.js';
import {loadKubeconfig, type UserSource} from './kubeconfig.js';
import type {OidcConfig} from './oidc-refresh.js';

const LOCK_TRIES = 20;
const LOCK_RETRY_MS = 50;

/** A user's `auth-provider.config`, as the file has it now. */
export async function savedProviderConfig({path, name}: UserSource): Promise<OidcConfig | undefined> {
  await refuseUnlessFile(path);
  return (await loadKubeconfig(path, {})).users.get(name)?.['auth-provider']?.config;
}

/** Sets keys of it, under kubectl's lock. It writes in place, which keeps the file's owner, links and mounts. */
export async function saveProviderConfig({path, name}: UserSource, values: OidcConfig): Promise<void> {
  await refuseUnlessFile(path);
  const lock = `${path}.lock`;
  await takeLock(lock);
  try {
    const text = decodeYaml(await readFile(path));
    const document = parseDocument(text, {merge: true});
    const {users} = document.toJS() as {users: Array<{name: string}>};
    const config = ['users', users.findIndex((user) => user.name === name), 'user', 'auth-provider', 'config'];
    if (!document.hasIn(config)) throw new Error(`the user "${name}" has no auth-provider of its own`);
    for (const [key, value] of Object.entries(values)) if (value) document.setIn([...config, key], value);
    const isJson = text.trimStart().startsWith('{');
    const bytes = Buffer.from(
      isJson ? `${JSON.stringify(document, undefined, 2)}\n` : document.toString({lineWidth: 0}),
    );
    // Cut only afterwards, so that the file is never empty.
    await writeFile(path, bytes, {flag: 'r+', flush: true});
    await truncate(path, bytes.length);
  } finally {
    await rm(lock, {force: true});
  }
}

async function takeLock(lock: string, tries = LOCK_TRIES): Promise<void> {
  try {
    await writeFile(lock, '', {flag: 'wx'});
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST' || tries === 1) throw error;
    await sleep(LOCK_RETRY_MS);
    await takeLock(lock, tries - 1);
  }
}

/** A second read of a pipe would never end. */
async function refuseUnlessFile(path: string): Promise<void> {
  if (!(await stat(path)).isFile()) throw new Error('it is not a regular file');
}
