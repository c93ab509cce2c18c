import {symlink} from 'node:fs/promises';
import {join, resolve} from 'node:path';
import {findOnPath} from '../files/executable.js';
import {printedVersionOf} from './binary-folder.js';
import type {Installer} from './installer.js';

/** Such as Homebrew's, for an API server that came without one. */
export const etcdOnPath: Installer = {
  name: 'PATH',
  has: () => ['etcd'],
  async install({missing, env, target}) {
    const etcd = findOnPath('etcd', env);
    if (!etcd || missing.includes('kube-apiserver')) return;
    // A version manager's shim is there even if the program is not.
    await printedVersionOf(etcd);
    await symlink(resolve(etcd), join(target, 'bin', 'etcd'));
  },
};
