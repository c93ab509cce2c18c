import {execFile} from 'node:child_process';
import {setTimeout as sleep} from 'node:timers/promises';
import {promisify} from 'node:util';
import {configMapType} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {pathOf} from '../../src/kube/cluster.js';
import {PODS} from '../../src/kube/core.js';
import {hashOf, Serving} from './serving.js';

/** Correct. It gets new settings to its Pods in the way that `spec.reloadBy` names, and is in no hurry. */
class ReloadsConfig extends Serving {
  /** The hash of the settings that each Server's Pods have, by UID. */
  readonly #loaded = new Map<string, string>();

  protected override podAnnotations(server) {
    return server.spec.reloadBy === 'hash' ? super.podAnnotations(server) : {};
  }

  protected override configName(server) {
    return super.configName(server) + (server.spec.reloadBy === 'name' ? `-${hashOf(this.settings(server))}` : '');
  }

  protected override async sync(server) {
    const workload = await super.sync(server);
    const {uid, namespace, name} = server.metadata;
    const hash = hashOf(this.settings(server));
    if ((this.#loaded.get(uid) ?? hash) !== hash) await this.#reload(server);
    this.#loaded.set(uid, hash);
    const query = {labelSelector: `server=${name}`};
    for (const config of (await this.call('GET', pathOf(configMapType, namespace), {query})).items)
      if (config.metadata.name !== this.configName(server)) await this.remove(configMapType, config);
    return workload;
  }

  async #reload(server) {
    await sleep(500);
    for (const pod of await this.podsOf(server)) {
      const {namespace, name} = pod.metadata;
      if (server.spec.reloadBy === 'delete') await this.remove(PODS, pod);
      if (server.spec.reloadBy === 'exec')
        await promisify(execFile)('kubectl', ['exec', '-n', namespace, name, '--', 'serverctl', 'reload']);
    }
  }
}

await serve(ReloadsConfig);
