import type {Widget} from '../../src/demo/resources.js';
import {keyOf} from '../../src/demo/runtime/informer.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {WidgetController} from '../../src/demo/widget-controller.js';

/** Remembers the generation that it has handled by name, so a new Widget under an old name looks handled. */
class KeyedByName extends WidgetController {
  private readonly handled = new Map<string, number>();

  protected override async sync(widget: Widget) {
    const {namespace, name, generation = 0} = widget.metadata;
    const key = keyOf(namespace, name);
    if (generation <= (this.handled.get(key) ?? 0)) return;
    await super.sync(widget);
    this.handled.set(key, generation);
  }
}

await serve(KeyedByName);
