import {serve} from '../../src/demo/runtime/serve.js';
import type {KubeObject} from '../../src/model/object.js';
import {OwnWatch} from './own-watch.js';

/** Acts only on a new generation. In a list, a Widget that was deleted and made again has the same one. */
class ComparesGenerations extends OwnWatch {
  private readonly generations = new Map<string, number | undefined>();

  protected override onExpired(signal: AbortSignal) {
    return this.listWidgets(signal);
  }

  protected override onSeen(key: string, widget?: KubeObject) {
    if (this.generations.get(key) !== widget?.metadata.generation) this.enqueue(key);
    this.generations.set(key, widget?.metadata.generation);
  }

  protected override onChild() {}
}

await serve(ComparesGenerations);
