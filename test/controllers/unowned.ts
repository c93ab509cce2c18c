import type {ConfigMap, Secret, Widget} from '../../src/demo/resources.js';
import type {Change} from '../../src/demo/runtime/informer.js';
import {Uncached} from './uncached.js';

/** Gives its child no owner, and finds the way from a child to its Widget by name. */
export class Unowned extends Uncached {
  protected override desiredChild(widget: Widget, secret?: Secret): ConfigMap {
    const child = super.desiredChild(widget, secret);
    return {...child, metadata: {...child.metadata, ownerReferences: undefined}};
  }

  protected override onChild({key}: Change<ConfigMap>) {
    if (key.endsWith('-config')) this.enqueue(key.slice(0, -'-config'.length));
  }
}
