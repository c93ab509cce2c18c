import type {Widget} from '../../src/demo/resources.js';
import {serve} from '../../src/demo/runtime/serve.js';
import {ManyFieldsController} from './many-fields.js';

/** Once it has dealt with a Widget that has `idleSeconds`, it never deals with another. */
class HangsOnTimeLimit extends ManyFieldsController {
  #hung?: {uid?: string};

  protected override async sync(widget: Widget) {
    if (this.#hung && this.#hung.uid !== widget.metadata.uid) await new Promise(() => {});
    await super.sync(widget);
    if ('idleSeconds' in widget.spec) this.#hung ??= widget.metadata;
  }
}

await serve(HangsOnTimeLimit);
