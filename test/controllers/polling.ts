import {setTimeout as sleep} from 'node:timers/promises';
import {secretType, widgetType, type Secret, type Widget} from '../../src/demo/resources.js';
import {keyOf} from '../../src/demo/runtime/informer.js';
import {log} from '../../src/demo/runtime/log.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {pathOf} from '../../src/kube/cluster.js';
import {messageOf} from '../../src/model/user-error.js';
import {Uncached} from './uncached.js';

/** Opens no watch. It lists every second, and reconciles all that it finds. */
class Polling extends Uncached {
  private listedSecrets: Secret[] = [];

  protected override async watch(signal: AbortSignal) {
    await this.poll();
    void this.keepPolling(signal);
  }

  protected override secretOf({metadata: {namespace}, spec}: Widget) {
    return this.listedSecrets.find(
      ({metadata}) => metadata.namespace === namespace && metadata.name === spec.secretName,
    );
  }

  private async keepPolling(signal: AbortSignal) {
    for (await sleep(1000); !signal.aborted; await sleep(1000)) {
      await this.poll().catch((error: unknown) => log('error', 'Could not list', {error: messageOf(error)}));
    }
  }

  private async poll() {
    this.listedSecrets = (await this.cluster.request<{items: Secret[]}>('GET', pathOf(secretType))).items;
    const {items} = await this.cluster.request<{items: Widget[]}>('GET', pathOf(widgetType));
    for (const {metadata} of items) this.enqueue(keyOf(metadata.namespace, metadata.name));
  }
}

await serve(Polling);
