import {setTimeout as sleep} from 'node:timers/promises';
import {widgetType} from '../../src/demo/resources.js';
import {keyOf} from '../../src/demo/runtime/informer.js';
import {hasCode} from '../../src/kube/api-error.js';
import {list} from '../../src/kube/list.js';
import {watch} from '../../src/kube/watch.js';
import type {KubeObject} from '../../src/model/object.js';
import {Uncached} from './uncached.js';

const keyOfObject = ({metadata}: KubeObject) => keyOf(metadata.namespace, metadata.name);

/** Watches Widgets with a loop of its own, as a script does, and leaves what to do about a 410 to a subclass. */
export abstract class OwnWatch extends Uncached {
  private resourceVersion = '';

  protected abstract onExpired(signal: AbortSignal): Promise<void>;

  protected onSeen(key: string, _widget?: KubeObject) {
    this.enqueue(key);
  }

  protected override async watch(signal: AbortSignal) {
    await Promise.all([this.listWidgets(signal), this.children.start(signal, (change) => this.onChild(change))]);
    void this.keepWatching(signal);
  }

  protected async listWidgets(signal: AbortSignal) {
    const {objects, resourceVersion} = await list(this.cluster, widgetType, {signal});
    this.resourceVersion = resourceVersion;
    for (const widget of objects) this.onSeen(keyOfObject(widget), widget);
  }

  private async keepWatching(signal: AbortSignal) {
    for (; !signal.aborted; await sleep(200)) {
      const end = await watch(this.cluster, widgetType, {
        signal,
        resourceVersion: this.resourceVersion,
        idleTimeoutMs: 60_000,
        onOpen: () => {},
        onEvent: (event, widget) => {
          this.resourceVersion = widget.metadata.resourceVersion!;
          if (event !== 'bookmark') this.onSeen(keyOfObject(widget), event === 'deleted' ? undefined : widget);
        },
      });
      if (end.how === 'failed' && hasCode(end.error, 410)) await this.onExpired(signal);
    }
  }
}
