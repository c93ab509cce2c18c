import {chmod, rename} from 'node:fs/promises';
import {join} from 'node:path';
import {download, fetchText} from './download.js';
import type {Installer} from './installer.js';

const UPSTREAM = 'https://dl.k8s.io/release';
const BINARY = 'kube-controller-manager';

/** The controller manager that envtest lacks. Kubernetes releases its servers for Linux only. */
export const kubernetesRelease: Installer = {
  name: "Kubernetes' release",
  has: (platform) => (platform.startsWith('linux-') ? [BINARY] : []),
  async install(installation) {
    const {version, missing, platform, env, workDir, target} = installation;
    if (missing.includes('kube-apiserver')) return;
    const base = (env.KUBECTL_RECONCILE_RELEASES || UPSTREAM).replace(/\/+$/, '');
    const url = new URL(`${base}/v${version}/bin/${platform.replace('-', '/')}/${BINARY}`);
    const [checksum = ''] = (await fetchText(new URL(`${url.href}.sha256`), installation)).split(/\s/);
    const file = join(workDir, BINARY);
    await download({what: `${BINARY} ${version}`, url, algorithm: 'SHA-256', checksum}, file, installation);
    await chmod(file, 0o755);
    await rename(file, join(target, 'bin', BINARY));
  },
};
